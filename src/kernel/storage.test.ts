import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SkerryError } from '../contract/errors.ts';
import { openLog } from '../platform/log.ts';
import { newSecret } from '../platform/secrets.ts';
import { MAX_WAITING_WRITES } from './backlog.ts';
import { createControl } from './control.ts';
import { openDatabase } from './database.ts';
import { createEvents } from './events.ts';
import { createJournal } from './journal.ts';
import { openMigrated } from './migrations.ts';
import { BLOCK_BYTES, createSearchIndex } from './search-index.ts';

function newPlace() {
  const folder = mkdtempSync(join(tmpdir(), 'skerry-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return { folder, database: join(folder, 'test.db'), backups: join(folder, 'backups') };
}

test('an upgrade is preceded by a backup, and one that fails changes nothing', () => {
  const place = newPlace();
  const steps = ["CREATE TABLE t (a); INSERT INTO t VALUES ('kept')", 'ALTER TABLE t ADD b', 'DELETE FROM t; nonsense'];
  openMigrated(place, steps.slice(0, 1)).close();
  expect(() => openMigrated(place, steps)).toThrow('could not be brought to format 3, and stays at 2');

  const rowsIn = (path: string) => new Sqlite(path, { readonly: true }).prepare('SELECT * FROM t').all();
  expect(rowsIn(place.database)).toEqual([{ a: 'kept', b: null }]);
  expect(readdirSync(place.backups).map((name) => rowsIn(join(place.backups, name)))).toEqual([[{ a: 'kept' }]]);
});

test('an event stands or falls with its change, is heard in order, and is not kept for ever', async () => {
  const db = openDatabase(newPlace());
  const faults = [];
  const events = createEvents(db, { error: (_, error) => faults.push(error.message) }, 10);
  const record = (id: string) => events.record({ type: 'card.removed', id }, undefined, () => undefined);
  const heard = [];
  events.subscribe(({ id }) => id === 'first' && record('caused'));
  events.subscribe(() => {
    throw new Error('Deaf');
  });
  events.subscribe(({ id }) => heard.push(id));

  const failing = () => {
    record('undone');
    throw new Error('No');
  };
  expect(() => db.transaction(failing)).toThrow('No');
  record('first');
  await expect.poll(() => heard).toEqual(['first', 'caused']);
  expect(faults).toEqual(['Deaf', 'Deaf']);

  while (events.latest() < 1000) record('more');
  expect([events.after(0, 100).length, events.reaches(989), events.reaches(990), events.reaches(1001)]).toEqual([
    10,
    false,
    true,
    false,
  ]);
});

test('a request that a crash cut off has an unknown outcome; one that was only busy may be repeated', async () => {
  const db = openDatabase(newPlace());
  const [cutOff, busy] = [
    { key: 'a', fingerprint: 'x' },
    { key: 'b', fingerprint: 'x' },
  ];
  await new Promise((begun) => void createJournal(db).once(cutOff, (begin) => new Promise(() => begun(begin()))));

  const journal = createJournal(db);
  await expect(journal.once(cutOff, async () => 'again')).rejects.toMatchObject({ code: 'OUTCOME_UNKNOWN' });
  const refuse = async (begin) => {
    begin();
    throw new SkerryError('BUSY', 'Later');
  };
  await expect(journal.once(busy, refuse)).rejects.toThrow('Later');
  expect(await journal.once(busy, async () => 'done')).toBe('done');
});

test('the log rotates, and masks tokens', () => {
  const { folder } = newPlace();
  const log = openLog(join(folder, 'test.log'), undefined, 200);
  for (let line = 0; line < 50; line++) log.info(`line ${line} with ${newSecret()}`);
  expect(readdirSync(folder)).toEqual(['test.log', 'test.log.1']);
  expect(readFileSync(join(folder, 'test.log'), 'utf8')).toMatch(/^(.* with \[masked\]\n){1,5}$/);
});

test('what a full disk refuses is written once there is room, in its order and before any later write', async () => {
  const db = openDatabase(newPlace());
  db.run('CREATE TABLE t (name, filler)');
  const add = (name: string) => db.run('INSERT INTO t VALUES (?, zeroblob(10000))', name);

  add('before');
  db.all('PRAGMA max_page_count = 1');
  const owed = ['first', 'second'].map((name) => db.surely(() => add(name)));
  const faulty = db.surely(() => db.run('nonsense'));
  expect(() => db.run("UPDATE t SET name = 'after'")).toThrow('full');
  expect(db.run('DELETE FROM t WHERE 0').changes).toBe(0);

  db.all('PRAGMA max_page_count = 100000');
  add('third');
  await Promise.all([...owed, expect(faulty).rejects.toThrow('syntax')]);
  expect(db.all('SELECT name FROM t').map(({ name }) => name)).toEqual(['before', 'first', 'second', 'third']);
});

test('only so many writes wait for room, and those are kept', async () => {
  const db = openDatabase(newPlace());
  db.run('CREATE TABLE t (filler)');
  db.all('PRAGMA max_page_count = 1');
  const first = db.surely(() => db.run('INSERT INTO t VALUES (zeroblob(10000))'));
  const rest = Array.from({ length: MAX_WAITING_WRITES - 1 }, () => db.surely(() => undefined));
  await expect(db.surely(() => undefined)).rejects.toThrow('full');

  db.all('PRAGMA max_page_count = 100000');
  await Promise.all([db.surely(() => db.run('INSERT INTO t VALUES (1)')), first, ...rest]);
  expect(db.all('SELECT length(filler) AS size FROM t')).toEqual([{ size: 10_000 }, { size: 1 }]);
});

test('Stop all is heard at once on a full disk, and is stored once there is room', () => {
  const db = openDatabase(newPlace());
  const control = createControl(db, createEvents(db));
  const onStop = vi.fn<() => void>();
  control.onStop(onStop);
  db.run('CREATE TABLE t (filler)');
  db.all('PRAGMA max_page_count = 1');
  void db.surely(() => db.run('INSERT INTO t VALUES (zeroblob(10000))'));

  control.stop({ kind: 'person' });
  expect(onStop).toHaveBeenCalledOnce();
  expect(db.all('SELECT at FROM stop')).toEqual([]);

  db.all('PRAGMA max_page_count = 100000');
  expect(db.transaction(() => db.all('SELECT at FROM stop'))).toEqual([control.stopped()]);
});

test('the search index passes every block that holds a text, in any case, and few others', async () => {
  const place = newPlace();
  const index = createSearchIndex(openDatabase(place), openLog(join(place.folder, 'log')));
  const texts = fc.sample(fc.string({ unit: 'grapheme', minLength: 200, maxLength: 2000 }), { seed: 1, numRuns: 20 });
  const read = async (start: number) => ({ end: start + BLOCK_BYTES, state: '', text: texts[start / BLOCK_BYTES] });
  const end = texts.length * BLOCK_BYTES;
  index.update(
    'it',
    () => ({ start: 0, end, read }),
    () => true,
  );
  await expect.poll(() => index.newest('it')?.end).toBe(end);

  const check = (block: number, at: number, length: number) => {
    const query = Array.from(texts[block])
      .slice(at, at + length)
      .join('')
      .replaceAll(/[a-zà-öа-я]/g, (each) => each.toUpperCase());
    const starts = index.narrow('it', end, query).blocks.map(({ start }) => start / BLOCK_BYTES);
    expect(starts).toContain(block);
    expect(starts.length).toBeLessThanOrEqual(length >= 12 ? 1 : texts.length);
  };
  fc.assert(fc.property(fc.nat(19), fc.nat(150), fc.integer({ min: 1, max: 50 }), check), { seed: 1 });
});
