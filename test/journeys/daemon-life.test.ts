import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished } from 'vitest';
import { isAlive, signalAll } from '../../src/platform/processes.ts';
import { test } from '../harness/fixtures.ts';
import { ROOT } from '../harness/sandbox.ts';
import { run, skerryIn } from '../harness/skerry.ts';

const modeOf = (path: string) => statSync(path).mode & 0o777;

async function occupy(port: number) {
  const server = createServer().listen(port, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return server.address().port;
}

/** A copy of the built package, which a test may change. */
function copyOf(sandbox) {
  const dist = join(sandbox.root, 'package/dist');
  cpSync(join(ROOT, 'dist'), dist, { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(dist, '../node_modules'));
  return { dist, skerry: skerryIn(sandbox, [process.execPath, join(dist, 'cli.cjs')]) };
}

test('start, status, restart and quit, on a port that stays the same', async ({ fresh }) => {
  expect(await fresh.cli('status')).toMatchObject({ code: 1, stderr: expect.stringContaining('skerry start') });
  const starts = await Promise.all([fresh.start(), fresh.start(), fresh.start()]);
  const [{ pid, keeperPid, url, version }] = starts;
  expect(starts.map((each) => each.pid)).toEqual([pid, pid, pid]);
  expect(fresh.session()).toEqual({ url, socket: join(fresh.home, 'private/skerry.sock'), pid, version });
  expect([fresh.home, fresh.session().socket, join(fresh.home, 'private/skerry.db')].map(modeOf)).toEqual([
    0o700, 0o600, 0o600,
  ]);

  await fresh.json('terminal', 'open');
  const { terminals } = await fresh.json('terminal', 'list');
  const restarted = await fresh.json('restart');
  expect(restarted).toMatchObject({ url, keeperPid });
  expect([isAlive(pid), restarted.pid === pid]).toEqual([false, false]);
  expect(await fresh.json('terminal', 'list')).toEqual({ terminals });
  expect((await fresh.cli('status')).stdout).toMatch(/Terminals +1 running/);

  expect(await fresh.json('quit')).toEqual({ outcome: 'quit' });
  expect([restarted.pid, keeperPid, terminals[0].pid].filter(isAlive)).toEqual([]);
  expect(fresh.session()).toBeUndefined();
  expect(await fresh.json('quit')).toEqual({ outcome: 'absent' });
  expect(await fresh.start()).toMatchObject({ url });
});

test('with no daemon, the port is still ours and requests wait', async ({ skerry }) => {
  const { pid, keeperPid, url } = await skerry.call('daemon.status', {});
  signalAll([keeperPid], 'SIGSTOP');
  signalAll([pid], 'SIGKILL');
  await expect.poll(() => isAlive(pid)).toBe(false);
  const page = fetch(url);
  await expect(occupy(Number(new URL(url).port)).finally(() => signalAll([keeperPid], 'SIGCONT'))).rejects.toThrow(
    'EADDRINUSE',
  );
  expect((await page).status).toBe(200);
});

test('when the keeper is killed, another takes over and the ended programs are shown as ended', async ({ skerry }) => {
  const { id } = await skerry.call('terminal.open', { command: "trap '' HUP; echo deaf; sleep 600" });
  await skerry.call('terminal.wait', { id, text: 'deaf' });
  const [{ pid: program }] = (await skerry.call('terminal.list', {})).terminals;
  await skerry.json('restart');
  const { pid, keeperPid, url } = await skerry.call('daemon.status', {});
  expect((await run(['ls', '-l', `/proc/${pid}/fd`])).stdout).not.toContain('ptmx');

  signalAll([keeperPid], 'SIGKILL');
  await expect.poll(async () => (await skerry.call('daemon.status', {})).keeperPid).not.toBe(keeperPid);
  await expect
    .poll(async () => (await skerry.call('terminal.list', {})).terminals)
    .toMatchObject([{ status: 'exited' }]);
  expect(isAlive(program)).toBe(false);
  expect(skerry.session().url).toBe(url);
});

test('a daemon that a full disk keeps from starting is explained, and starts once there is room', async ({
  skerry,
}) => {
  const { pid, keeperPid } = await skerry.call('daemon.status', {});
  const limitFiles = (bytes: string) => run(['prlimit', `--pid=${keeperPid}`, `--fsize=${bytes}:`]);
  await limitFiles('0');
  signalAll([pid], 'SIGKILL');
  await expect.poll(() => skerry.call('daemon.status', {}).catch(String)).toContain('cannot start');
  await limitFiles('unlimited');
  await expect.poll(() => skerry.call('daemon.status', {})).toMatchObject({ keeperPid });
});

test('the daemon restarts itself when the package changes under it', async ({ fresh }) => {
  const { dist, skerry } = copyOf(fresh);
  await skerry.start();
  writeFileSync(join(dist, 'build.json'), JSON.stringify({ version: '99.0.0', id: 'upgraded' }));
  await expect.poll(async () => (await skerry.call('daemon.status', {})).version).toBe('99.0.0');
});

test('a new version that fails its check does not replace the old one, and one that passes keeps every terminal', async ({
  skerry,
}) => {
  const { dist, skerry: upgraded } = copyOf(skerry);
  await skerry.call('terminal.open', {});
  const state = async () => [(await skerry.call('daemon.status', {})).pid, await skerry.call('terminal.list', {})];
  const [pid, terminals] = await state();
  const migrate = (sql) => {
    const program = readFileSync(join(ROOT, 'dist/daemon.cjs'), 'utf8');
    const changed = program.replace('"./migrations/', `"./migrations/999.sql": "${sql}", $&`);
    expect(changed).not.toBe(program);
    writeFileSync(join(dist, 'daemon.cjs'), changed);
  };

  migrate('ALTER TABLE terminals ADD COLUMN wanted TEXT NOT NULL');
  expect(await upgraded.cli('restart')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/old one runs on.*NOT NULL/),
  });
  expect(await state()).toEqual([pid, terminals]);

  migrate('CREATE TABLE wanted (id)');
  await upgraded.json('restart');
  const [newPid, kept] = await state();
  expect([newPid === pid, kept]).toEqual([false, terminals]);
  expect(readdirSync(join(skerry.home, 'private/backups'))).toHaveLength(1);
});

test('a daemon that keeps failing is given up on and explained, while terminals run on', async ({ fresh }) => {
  const { dist, skerry } = copyOf(fresh);
  const { pid, url } = await skerry.start();
  await skerry.call('terminal.open', {});
  const before = await skerry.call('terminal.list', {});
  const program = readFileSync(join(dist, 'daemon.cjs'));
  writeFileSync(join(dist, 'daemon.cjs'), 'console.error("broken on purpose"); process.exit(1)');
  signalAll([pid], 'SIGKILL');

  expect(await skerry.cli('status')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/cannot start.*broken on purpose/s),
  });
  expect((await fetch(url)).status).toBe(503);
  writeFileSync(join(dist, 'daemon.cjs'), program);
  await skerry.start();
  expect(await skerry.call('terminal.list', {})).toEqual(before);
});

test('a port in use is named', async ({ fresh }) => {
  const port = await occupy(0);
  expect(await fresh.cli('start', '--port', String(port))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${port} is in use`),
  });
  expect(await fresh.cli('start', '--port', 'eighty')).toMatchObject({ code: 2 });
});

test('a home whose path is too long for a socket still works', async ({ fresh }) => {
  const home = join(fresh.root, 'long'.repeat(30));
  const skerry = skerryIn({ ...fresh, home, env: { ...fresh.env, SKERRY_HOME: home } });
  await skerry.start();
  const { socket } = skerry.session();
  await skerry.json('quit');
  expect(existsSync(socket)).toBe(false);
});

const fromNewerVersion = (path: string) => new Sqlite(path).exec('PRAGMA user_version = 9999').close();
const overwrite = (start: number, end: number) => (path: string) =>
  writeFileSync(path, readFileSync(path).fill(0x55, start, end));

test.for([
  ['written by a newer version', fromNewerVersion, 'newer version'],
  ['with a damaged header', overwrite(0, 100), 'is damaged'],
  ['with damaged pages', overwrite(8192, 20_000), 'is damaged'],
  ['cut to nothing', (path: string) => writeFileSync(path, ''), 'is damaged'],
])('a database %s is reported and left as it is', async ([, spoil, message], { fresh }) => {
  await fresh.start();
  await fresh.json('quit');
  const path = join(fresh.home, 'private/skerry.db');
  spoil(path);
  const spoiled = readFileSync(path);

  expect(await fresh.cli('start')).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(await fresh.cli('doctor')).toMatchObject({ code: 1, stdout: expect.stringContaining(message) });
  expect(readFileSync(path).equals(spoiled)).toBe(true);
});
