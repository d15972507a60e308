import type Sqlite from 'better-sqlite3';
import { openMigrated, type Place } from './migrations.ts';

type Value = string | number | undefined;

/** Rows leave out what is NULL, as the contract's records leave out what is unknown. */
function withoutNulls(row: unknown) {
  return Object.fromEntries(Object.entries(row as object).filter(([, value]) => value !== null));
}

export function openDatabase(place: Place) {
  const sqlite = openMigrated(place);
  sqlite.pragma('journal_mode = WAL');
  sqlite.pragma('synchronous = NORMAL');
  sqlite.pragma('foreign_keys = ON');

  const statements = new Map<string, Sqlite.Statement>();
  const upserts = new Map<string, { columns: string[]; sql: string }>();
  let whenCommitted: (() => void)[] = [];

  function prepare(sql: string) {
    const statement = statements.get(sql) ?? sqlite.prepare(sql);
    statements.set(sql, statement);
    return statement;
  }

  const all = <Row>(sql: string, ...values: Value[]) => prepare(sql).all(values).map(withoutNulls) as Row[];
  const run = (sql: string, ...values: Value[]) => prepare(sql).run(values);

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
    const queued = whenCommitted.length;
    let result: Result;
    try {
      result = sqlite.transaction(work)();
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
    close: () => void sqlite.close(),
  };
}

export type Database = ReturnType<typeof openDatabase>;
