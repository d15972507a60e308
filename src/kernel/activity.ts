/** Who changed what. Each row's hash covers the one before it, under a key that is kept outside the database. */
import { createHmac, randomBytes } from 'node:crypto';
import type { ActivityRow } from '../contract/activity.ts';
import { idOf, type Caller } from '../contract/caller.ts';
import { messageOf, SkerryError } from '../contract/errors.ts';
import type { Fields, Output } from '../contract/registry.ts';
import { readIfPresent, replaceFile } from '../platform/home.ts';
import type { Database } from './database.ts';

/** Weeks of fifty busy agents. */
const KEPT_ROWS = 200_000;
const PRUNE_EVERY = 1000;

/** Rows checked between two turns of the event loop. */
const VERIFY_BATCH = 2000;

const MAX_TARGET_CHARS = 500;

const COLUMNS = 'seq, at, by, name, session, action, steps, target, outcome, rule';

export type Deed = Pick<ActivityRow, 'action' | 'steps' | 'target' | 'rule'> & { outcome?: string };

/** Both ends of the chain: the last row that was pruned, and the last that was written. */
type Ends = { baseSeq: number; baseHash: string; headSeq: number; headHash: string };

const NO_ROWS: Ends = { baseSeq: 0, baseHash: '', headSeq: 0, headHash: '' };

/** What a row's `by` does not tell: the outside CLI or the device that acted as the person, or a link's name. */
function labelOf(caller: Caller) {
  if (caller.kind === 'person') return caller.via ?? caller.device?.name;
  return caller.kind === 'link' ? caller.name : undefined;
}

export function createActivity(db: Database, keyPath: string, mask: (text: string) => string, kept = KEPT_ROWS) {
  const storedKey = readIfPresent(keyPath);
  const key = storedKey ?? randomBytes(32);
  const sign = (...values: unknown[]) => createHmac('sha256', key).update(JSON.stringify(values)).digest('base64url');
  /** Rows from before format 10 were signed without the last two. */
  const hashOf = (
    previous: string,
    { seq, at, by, name, action, target, outcome, rule, steps, session }: ActivityRow,
  ) =>
    sign(previous, seq, at, by, name, action, target, outcome, rule, ...((steps ?? session) ? [steps, session] : []));
  const sealOf = ({ baseSeq, baseHash, headSeq, headHash }: Ends) => sign(baseSeq, baseHash, headSeq, headHash);
  const readEnds = () => db.get<Ends & { seal: string }>('SELECT * FROM activityEnds');

  if (!storedKey) {
    if (!readEnds()) db.put('activityEnds', { id: 1, ...NO_ROWS, seal: sealOf(NO_ROWS) });
    replaceFile(keyPath, key);
  }

  function append(fields: Omit<ActivityRow, 'seq'>) {
    const before = readEnds() ?? { ...NO_ROWS, seal: '' };
    const row = { ...fields, seq: before.headSeq + 1 };
    const ends = { ...before, headSeq: row.seq, headHash: hashOf(before.headHash, row) };
    db.put('activity', { ...row, hash: ends.headHash });

    const base =
      row.seq % PRUNE_EVERY === 0 &&
      db.get<{ seq: number; hash: string }>('SELECT seq, hash FROM activity WHERE seq = ?', row.seq - kept);
    if (base) {
      db.run('DELETE FROM activity WHERE seq <= ?', base.seq);
      Object.assign(ends, { baseSeq: base.seq, baseHash: base.hash });
    }
    // A broken seal stays broken, or the next row would cover the tampering up.
    db.put('activityEnds', { id: 1, ...ends, seal: before.seal === sealOf(before) ? sealOf(ends) : before.seal });
  }

  /** Throws if it cannot be written, so that the change is not made. */
  function record(caller: Caller, { target, outcome = 'begun', ...deed }: Deed) {
    const session = caller.kind === 'person' ? caller.session : undefined;

    try {
      const clean = target && mask(target.slice(0, MAX_TARGET_CHARS)).toWellFormed();
      db.transaction(() =>
        append({
          ...deed,
          at: Date.now(),
          by: idOf(caller),
          name: labelOf(caller)?.toWellFormed(),
          session,
          target: clean,
          outcome,
        }),
      );
    } catch (error) {
      throw new SkerryError(
        'UNAVAILABLE',
        `Nothing was done, because the activity record cannot be written (${messageOf(error)}). Is the disk full?`,
      );
    }
  }

  function list({ by, session, action, target, refused, minutes = Infinity, before, limit }: Fields<'activity.list'>) {
    const filters = [
      ['by = ?', by],
      ['session = ?', session],
      ['instr(action, ?) = 1', action],
      ['target = ?', target],
      ['outcome != ?', refused ? 'begun' : undefined],
      ['seq < ?', before],
      ['at >= ?', Math.max(0, Date.now() - minutes * 60_000)],
    ] as const;
    const used = filters.filter(([, value]) => value !== undefined);
    const where = used.map(([test]) => test).join(' AND ');
    const rows = db.all<ActivityRow>(
      `SELECT ${COLUMNS} FROM activity WHERE ${where} ORDER BY seq DESC LIMIT ?`,
      ...used.map(([, value]) => value),
      limit + 1,
    );
    return { rows: rows.slice(0, limit), more: rows.length > limit };
  }

  async function verify(): Promise<Output<'activity.verify'>> {
    const ends = readEnds() ?? { ...NO_ROWS, seal: '' };
    let { baseSeq: seq, baseHash: hash } = ends;
    const verdict = (problem?: string) => ({ intact: problem === undefined, rows: seq - ends.baseSeq, problem });
    if (ends.seal !== sealOf(ends)) return verdict(`The record's ends were changed, or ${keyPath} was.`);
    if (db.get('SELECT 1 FROM activity WHERE seq <= ? OR seq > ?', ends.baseSeq, ends.headSeq))
      return verdict('A row was added from outside.');

    for (; seq < ends.headSeq; await new Promise(setImmediate)) {
      const until = Math.min(seq + VERIFY_BATCH, ends.headSeq);
      for (const row of db.all<ActivityRow & { hash: string }>(
        'SELECT * FROM activity WHERE seq > ? AND seq <= ? ORDER BY seq',
        seq,
        until,
      )) {
        if (row.seq !== seq + 1) break;
        if (row.hash !== hashOf(hash, row)) return verdict(`Row ${row.seq} was edited.`);
        ({ seq, hash } = row);
      }
      if (seq < until) return verdict(`Row ${seq + 1} is missing.`);
    }
    return verdict();
  }

  return { record, list, verify };
}
