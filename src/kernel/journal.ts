import { failureOf, isDiskFull, SkerryError, type ErrorCode, type Failure } from '../contract/errors.ts';
import type { Log } from '../platform/log.ts';
import type { Database } from './database.ts';

const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

/** A reply that holds a secret stays in memory only as long as a caller that was cut off might ask again. */
const SECRET_KEPT_MS = 10 * 60 * 1000;

/** A later attempt may work, so these are not recorded, unless something may have been done already. */
const RETRYABLE = new Set<ErrorCode>(['BUSY', 'UNAVAILABLE', 'STOPPED']);

type Outcome = { output: unknown } | { failure: Failure } | { secret: true };

export type Entry = {
  /** Unique to the caller and its `requestId`. */
  key: string;
  /** Of the action and its input, so that one id cannot stand for two requests. */
  fingerprint: string;
  secret?: boolean;
  /** Go ahead even if nothing can be recorded, as on a full disk. */
  urgent?: boolean;
  /** Whether a request that has failed may have taken effect in part. */
  isMidway?: () => boolean;
};

/** Runs each request at most once. A change is recorded as pending before it is made, and is never replayed. */
export function createJournal(db: Database, log: Log) {
  /** Requests under way, and the finished ones whose reply must stay off the disk. */
  const live = new Map<string, { fingerprint: string; result: Promise<unknown> }>();

  function recorded(outcome: Outcome | undefined) {
    if (!outcome) {
      throw new SkerryError(
        'OUTCOME_UNKNOWN',
        'The daemon stopped while it ran this request. Check whether it took effect, then use a new requestId.',
      );
    }
    if ('failure' in outcome) throw SkerryError.from(outcome.failure);
    if ('secret' in outcome)
      throw new SkerryError(
        'STALE',
        'This request succeeded, but its reply held a secret that is not kept. Use a new requestId.',
      );
    return outcome.output;
  }

  const onFault = (error: unknown) => log.error('The journal could not be written', error);

  /** What has happened stands, whether or not it can be written down yet. */
  const settle = (write: () => void) => void db.surely(write).catch(onFault);

  async function attempt(
    { key, fingerprint, secret, urgent, isMidway }: Entry,
    work: (begin: () => void) => Promise<unknown>,
  ) {
    const save = (outcome?: Outcome) =>
      db.put('journal', { key, fingerprint, outcome: outcome && JSON.stringify(outcome), at: Date.now() });
    const savePending = () =>
      db.durably(() => {
        db.run('DELETE FROM journal WHERE at < ?', Date.now() - KEPT_MS);
        save();
      });
    let begun = false;
    try {
      const output = await work(() => {
        try {
          savePending();
        } catch (error) {
          if (!urgent) throw error;
          onFault(error);
        }
        begun = true;
      });
      settle(() => {
        // A week of screenshots would be gigabytes.
        save(secret ? { secret } : { output: { ...(output as object), image: undefined } });
        const forget = () => live.delete(key);
        db.afterCommit(() => (secret ? setTimeout(forget, SECRET_KEPT_MS).unref() : forget()));
      });
      return output;
    } catch (error) {
      live.delete(key);
      const failure = failureOf(error);
      const mayHaveActed = begun && (isDiskFull(error) || isMidway?.());
      if (RETRYABLE.has(failure.code) && !mayHaveActed) settle(() => db.run('DELETE FROM journal WHERE key = ?', key));
      else if (begun || failure.code === 'DENIED') settle(() => save({ failure }));
      throw error;
    }
  }

  return {
    /** `work` calls `begin` just before its first side effect. */
    async once(entry: Entry, work: (begin: () => void) => Promise<unknown>) {
      const running = live.get(entry.key);
      const row = db.get<{ fingerprint: string; outcome?: string }>(
        'SELECT fingerprint, outcome FROM journal WHERE key = ?',
        entry.key,
      );
      if (((running ?? row)?.fingerprint ?? entry.fingerprint) !== entry.fingerprint) {
        throw new SkerryError(
          'BAD_REQUEST',
          'This requestId was already used for a different request. Give each request its own.',
        );
      }
      if (running) return running.result;
      if (row) return recorded(row.outcome === undefined ? undefined : (JSON.parse(row.outcome) as Outcome));

      // Deferred by a turn, so that the entry exists before the attempt can remove it.
      const result = Promise.resolve().then(() => attempt(entry, work));
      live.set(entry.key, { fingerprint: entry.fingerprint, result });
      return result;
    },
  };
}
