import type Sqlite from 'better-sqlite3';
import { isDiskFull } from '../contract/errors.ts';
import { createBacklog } from './backlog.ts';
import { openMigrated, type Place } from './migrations.ts';

type Value = string | number | Buffer | undefined;

/** Rows leave out what is NULL, as the contract's records leave out what is unknown. */
function withoutNulls(row: unknown) {
  return Object.fromEntries(Object.entries(row as object).filter(([, value]) => value !== null));
}

export function openDatabase(place: Place) {
  const sqlite = openMigrated(place);
  sqlite.pragma('journal_mode = WAL');
  sqlite.pragma('synchronous = NORMAL');
  sqlite.pragma('foreign_keys = ON');
  // In KiB. The system caches the file too, so a larger one would only add to our memory.
  sqlite.pragma('cache_size = -2000');

  const statements = new Map<string, Sqlite.Statement>();
  const upserts = new Map<string, { columns: string[]; sql: string }>();
  const backlog = createBacklog();
  let whenCommitted: (() => void)[] = [];

  function prepare(sql: string) {
    const statement = statements.get(sql) ?? sqlite.prepare(sql);
    statements.set(sql, statement);
    return statement;
  }

  const all = <Row>(sql: string, ...values: Value[]) => prepare(sql).all(values).map(withoutNulls) as Row[];

  function run(sql: string, ...values: Value[]) {
    const write = () => prepare(sql).run(values);
    return backlog.isEmpty() ? write() : transaction(write);
  }

  /** While the backlog waits for room, nothing may overtake it. Work that changes nothing goes ahead. */
  function unlessBehind<Result>(work: () => Result, refusal: Error) {
    const changes = () => prepare('SELECT total_changes()').pluck().get();
    const [before, result] = [changes(), work()];
    if (changes() !== before) throw refusal;
    return result;
  }

  function upsertFor(table: string) {
    const columns = all<{ name: string }>('SELECT name FROM pragma_table_info(?)', table).map(({ name }) => name);
    const updates = columns.map((name) => `${name} = excluded.${name}`);
    return {
      columns,
      sql: `INSERT INTO ${table} VALUES (${columns.map(() => '?').join()}) ON CONFLICT DO UPDATE SET ${updates.join()}`,
    };
  }

  /** Transactions nest. Callbacks given to `afterCommit` run once the outermost has committed. */
  function transaction<Result>(work: () => Result): Result {
    const refusal = sqlite.inTransaction ? undefined : backlog.flush();
    const queued = whenCommitted.length;
    let result: Result;
    try {
      result = sqlite.transaction(() => (refusal ? unlessBehind(work, refusal) : work()))();
    } catch (error) {
      whenCommitted.length = queued;
      throw error;
    }
    if (!sqlite.inTransaction) {
      const callbacks = whenCommitted;
      whenCommitted = [];
      for (const callback of callbacks) callback();
    }
    return result;
  }

  /**
   * A transaction for what has already happened, and so cannot be refused. It runs now or, on a full disk, as soon as there
   * is room, and before any later write. `work` may run more than once, so it must change nothing but the database.
   */
  function surely<Result>(work: () => Result) {
    if (sqlite.inTransaction) return Promise.resolve(transaction(work));
    return new Promise<Result>((resolve, reject) =>
      backlog.add(() => {
        // What is thrown after the commit must not have the work done again.
        let isStored = false;
        const workOnce = () => {
          whenCommitted.push(() => (isStored = true));
          return work();
        };
        try {
          resolve(transaction(workOnce));
        } catch (error) {
          if (!isStored && isDiskFull(error)) throw error;
          reject(error as Error);
        }
      }),
    );
  }

  return {
    all,
    run,
    get: <Row>(sql: string, ...values: Value[]): Row | undefined => all<Row>(sql, ...values)[0],
    /** Inserts or updates a whole row. */
    put(table: string, row: Record<string, Value>) {
      const upsert = upserts.get(table) ?? upsertFor(table);
      upserts.set(table, upsert);
      run(upsert.sql, ...upsert.columns.map((name) => row[name]));
    },
    transaction,
    surely,
    afterCommit: (callback: () => void) => void (sqlite.inTransaction ? whenCommitted.push(callback) : callback()),
    /** Every commit survives a crash of ours; this one also survives a power cut. */
    durably(work: () => void) {
      sqlite.pragma('synchronous = FULL');
      try {
        transaction(work);
      } finally {
        sqlite.pragma('synchronous = NORMAL');
      }
    },
    /** Throws if the disk is full. It writes the file's header again, as it is. */
    requireRoom() {
      const refusal = backlog.flush();
      if (refusal) throw refusal;
      sqlite.pragma(`user_version = ${Number(sqlite.pragma('user_version', { simple: true }))}`);
    },
    close() {
      backlog.flush();
      sqlite.close();
    },
  };
}

export type Database = ReturnType<typeof openDatabase>;
