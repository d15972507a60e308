/** Control of one tab, desktop or window: one driver at a time, and the journal of the change under way. */
import { isAutomated, idOf, nameOf, type Caller } from '../contract/caller.ts';
import type { Act, Hold } from '../contract/control.ts';
import { failureOf, SkerryError } from '../contract/errors.ts';
import { DEFAULT_LEASE_MS, DRIVE_WAIT_MS } from '../contract/limits.ts';
import type { Log } from '../platform/log.ts';
import type { Database } from './database.ts';
import type { Events } from './events.ts';
import type { Call } from './handlers.ts';
import { createTopic, waitFor } from './topic.ts';

export type Resource = {
  /** For messages, such as "tab". */
  noun: string;
  /** Releases keys and buttons that are held. It runs whenever the person takes over or hands back, before anyone acts. */
  letGo?: () => Promise<void>;
  /** Brings it to a known state after an unknown outcome. If this throws, it stays blocked. */
  reset?: (by: Caller) => Promise<void>;
};

export type Change = Pick<Call, 'caller' | 'signal' | 'onEffect'> & {
  /** A few words, with nothing that was typed in them, such as "click, type". */
  what: string;
  /** By default, the one that this caller last observed. `any` is for a change that rests on nothing seen. */
  epoch?: number | 'any';
  waitMs?: number;
};

export type Turn = {
  /** Aborts when the person takes over, or the caller leaves or is stopped. */
  signal: AbortSignal;
  /** Records the change as pending. Call it just before the first side effect. */
  begin: () => void;
};

type Row = { id: string; epoch: number; lease?: number; leaseMs?: number; act?: string };

const driverOf = (caller: Caller) => ({
  id: idOf(caller),
  name: nameOf(caller),
});

export function openHold(
  id: string,
  resource: Resource,
  { db, events, log }: { db: Database; events: Events; log: Log },
) {
  const stored = db.get<Row>('SELECT * FROM holds WHERE id = ?', id);
  const unknown = stored?.act === undefined ? undefined : (JSON.parse(stored.act) as Act);
  let hold: Hold = { id, epoch: stored?.epoch ?? 1, unknown };
  let person: { lease: number; leaseMs: number; timer: NodeJS.Timeout; used: boolean } | undefined;
  let running: AbortController | undefined;
  let gone: SkerryError | undefined;
  /** Whose turn it is, and who comes next. */
  const line: object[] = [];
  const moved = createTopic();

  function update(changes: Partial<Hold>, by?: Caller) {
    if (gone) return;
    const now = (hold = { ...hold, ...changes });
    moved.publish();
    void db.surely(() =>
      events.record({ type: 'hold.changed', hold: now }, by, () => {
        db.run('INSERT INTO holds (id, epoch) VALUES (?, 0) ON CONFLICT DO NOTHING', id);
        db.run('UPDATE holds SET epoch = ?, lease = ? WHERE id = ?', now.epoch, now.lease, id);
      }),
    );
  }

  const journal = (act?: Act) => db.run('UPDATE holds SET act = ? WHERE id = ?', act && JSON.stringify(act), id);

  /** `check` throws to leave the line. Upkeep has none, and goes straight after the turn under way. */
  async function inTurn<Result>(
    work: () => Promise<Result>,
    wait?: { check(): void; signal: AbortSignal; ms: number },
  ) {
    const ticket = {};
    line.splice(wait ? line.length : 1, 0, ticket);
    try {
      const isMine = () => {
        if (gone) throw gone;
        wait?.check();
        return line[0] === ticket || undefined;
      };
      if (await waitFor(moved.subscribe, isMine, { signal: wait?.signal, timeoutMs: wait?.ms })) return await work();
      throw new SkerryError(
        'BUSY',
        `${hold.driver?.name ?? 'Another caller'} is still acting on ${id}. Try again later.`,
      );
    } finally {
      line.splice(line.indexOf(ticket), 1);
      moved.publish();
    }
  }

  let settling: Promise<unknown> = Promise.resolve();
  function letGo() {
    settling = inTurn(async () => resource.letGo?.()).catch(
      (error: unknown) => gone ?? log.error(`What was held in ${id} could not be released`, error),
    );
  }

  const takenOver = () =>
    new SkerryError('BUSY', `The person has taken over the ${resource.noun} ${id}. Wait until they hand it back.`);

  function refuseIfHeld(caller: Caller) {
    if (person && isAutomated(caller)) throw takenOver();
  }

  function refuseIfUnfit({ caller, epoch }: Change) {
    refuseIfHeld(caller);
    if (hold.unknown) {
      throw new SkerryError(
        'OUTCOME_UNKNOWN',
        `Nobody knows how an earlier change to ${id} ended (${hold.unknown.what}), so this one was not made. Look at it, then call control.recover.`,
      );
    }
    if (epoch === 'any' || (epoch === undefined && !isAutomated(caller))) return;
    const seen = 'SELECT epoch FROM sightings WHERE holdId = ? AND callerId = ?';
    if ((epoch ?? db.get<Pick<Row, 'epoch'>>(seen, id, idOf(caller))?.epoch ?? hold.epoch) !== hold.epoch)
      throw new SkerryError('STALE', `${id} was used or restarted since you saw it, so nothing was done. Look again.`);
  }

  /** Only `work` knows whether its change was acknowledged: it throws OUTCOME_UNKNOWN if not. */
  async function attempt<Result>({ caller, signal, what, onEffect }: Change, work: (turn: Turn) => Promise<Result>) {
    const by = driverOf(caller);
    let act: Act | undefined;
    function begin() {
      if (act) return;
      if (person) person.used = true;
      if (hold.driver?.id !== by.id || hold.driver.name !== by.name) update({ driver: by }, caller);
      const pending = { by, what, at: Date.now() };
      db.durably(() => journal(pending));
      act = pending;
      onEffect?.();
    }
    running = new AbortController();
    try {
      return await work({ signal: AbortSignal.any([signal, running.signal]), begin });
    } catch (error) {
      if (act && failureOf(error).code === 'OUTCOME_UNKNOWN') update({ unknown: act });
      throw error;
    } finally {
      running = undefined;
      if (act && !hold.unknown) void db.surely(journal);
    }
  }

  function release(by?: Caller) {
    if (!person) return;
    const { timer, used } = person;
    clearTimeout(timer);
    person = undefined;
    letGo();
    update({ lease: undefined, epoch: hold.epoch + Number(used) }, by);
  }

  function lend(lease: number, leaseMs: number, used: boolean) {
    clearTimeout(person?.timer);
    person = { lease, leaseMs, used, timer: setTimeout(release, leaseMs).unref() };
  }

  function renew(lease: number) {
    if (person?.lease !== lease)
      throw new SkerryError('STALE', `You no longer drive ${id}, so that was ignored. Take over again.`);
    person.timer.refresh();
    return person;
  }

  // A restart of the daemon does not hand anything back. Whether it was used meanwhile is not known.
  if (stored?.lease !== undefined) lend(stored.lease, stored.leaseMs ?? DEFAULT_LEASE_MS, true);
  update({ lease: person?.lease });

  return {
    current: () => hold,
    release,
    renew,
    refuseIfHeld,

    /** Runs one change, in its turn. It never waits while the person drives. */
    drive: <Result>(change: Change, work: (turn: Turn) => Promise<Result>) =>
      inTurn(() => attempt(change, work), {
        check: () => refuseIfUnfit(change),
        signal: change.signal,
        ms: change.waitMs ?? DRIVE_WAIT_MS,
      }),

    /** Notes that the caller has seen it as it is now, and returns the epoch. */
    observe(caller: Caller) {
      const upsert = 'INSERT INTO sightings VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET epoch = ? WHERE epoch != ?';
      const { epoch } = hold;
      if (!gone) void db.surely(() => db.run(upsert, id, idOf(caller), epoch, epoch, epoch));
      return epoch;
    },

    /** For when all that was seen of it is void, as after a restart of its worker. */
    advance: () => update({ epoch: hold.epoch + 1 }),

    /** For a change that ran on after its turn, and whose end is not known. */
    block(caller: Caller, what: string) {
      if (hold.unknown) return;
      const act = { by: driverOf(caller), what, at: Date.now() };
      void db.surely(() => journal(act));
      update({ unknown: act });
    },

    /** It holds at once, without waiting for the change that it cuts short. */
    take(by: Caller, leaseMs: number) {
      if (isAutomated(by))
        throw new SkerryError('FORBIDDEN', 'Only the person may take over, from a view or their own terminal.');
      const isNew = !person;
      const lease = person?.lease ?? events.latest();
      lend(lease, leaseMs, person?.used ?? false);
      if (isNew) {
        running?.abort(takenOver());
        letGo();
        update({ lease, driver: undefined }, by);
      }
      void db.surely(() => db.run('UPDATE holds SET leaseMs = ? WHERE id = ?', leaseMs, id));
      return lease;
    },

    /** For each of the person's inputs: throws if the lease is old, and resolves once it may be passed on. */
    async touch(lease: number) {
      renew(lease).used = true;
      await settling;
    },

    async recover(by: Caller) {
      refuseIfHeld(by);
      await inTurn(async () => {
        if (!hold.unknown) return;
        await resource.reset?.(by);
        journal();
        update({ unknown: undefined, epoch: hold.epoch + 1 }, by);
      });
    },

    /** For when the resource itself is gone. */
    remove() {
      if (gone) return;
      gone = new SkerryError('NOT_FOUND', `The ${resource.noun} ${id} was closed.`);
      clearTimeout(person?.timer);
      running?.abort(gone);
      moved.publish();
      void db.surely(() =>
        events.record({ type: 'hold.removed', id }, undefined, () => db.run('DELETE FROM holds WHERE id = ?', id)),
      );
    },
  };
}

export type OpenHold = ReturnType<typeof openHold>;
