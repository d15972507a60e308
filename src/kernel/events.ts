import { idOf, type Caller } from '../contract/caller.ts';
import type { Change, Event } from '../contract/event.ts';
import type { Log } from '../platform/log.ts';
import type { Database } from './database.ts';
import { createTopic, type Subscribe } from './topic.ts';

/** Hours of a busy workspace. A view that was away for longer gets the whole state instead. */
const KEPT_EVENTS = 50_000;
const PRUNE_EVERY = 1000;

/** The one numbered log of changes. */
export function createEvents(db: Database, log: Pick<Log, 'error'> = console, kept = KEPT_EVENTS) {
  const inTransaction = createTopic<Change & Pick<Event, 'by'>>();
  const committed = createTopic<Event>();

  /** Makes a change and logs it, in one transaction. */
  function record(change: Change, by: Caller | undefined, write: () => void) {
    db.transaction(() => {
      write();
      const at = Date.now();
      const body = { ...change, by: by && idOf(by), via: by?.kind === 'person' ? by.via : undefined };
      const seq = Number(
        db.run('INSERT INTO events (at, body) VALUES (?, ?)', at, JSON.stringify(body)).lastInsertRowid,
      );
      if (seq % PRUNE_EVERY === 0) db.run('DELETE FROM events WHERE seq <= ?', seq - kept);
      // A listener may cause events of its own; by way of the microtask queue, all still hear them in order.
      db.afterCommit(() => queueMicrotask(() => committed.publish({ seq, at, ...body })));
      inTransaction.publish(body);
    });
  }

  /** Hears each event after its commit, in order. A listener that throws ends neither the daemon nor the others' turn. */
  const subscribe: Subscribe<Event> = (listener) =>
    committed.subscribe((event) => {
      try {
        listener(event);
      } catch (error) {
        log.error(`A listener failed on ${event.type}`, error);
      }
    });

  const latest = () => db.get<{ seq?: number }>('SELECT max(seq) AS seq FROM events')?.seq ?? 0;

  return {
    record,
    latest,
    /** For state that follows from another feature's: the listener's writes join the change's transaction. */
    derive: inTransaction.subscribe,
    subscribe,
    after(seq: number, limit: number): Event[] {
      const rows = db.all<{ seq: number; at: number; body: string }>(
        'SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT ?',
        seq,
        limit,
      );
      return rows.map(({ body, ...stamp }) => Object.assign(stamp, JSON.parse(body) as Change));
    },
    /** Whether every event after `seq` can still be read. */
    reaches(seq: number) {
      const oldest = db.get<{ seq?: number }>('SELECT min(seq) AS seq FROM events')?.seq ?? 1;
      return seq >= oldest - 1 && seq <= latest();
    },
  };
}

export type Events = ReturnType<typeof createEvents>;
