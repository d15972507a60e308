import { spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { isAlive } from '../../src/platform/processes.ts';
import { failure, linkTo, startDesktop } from '../harness/desktops.ts';
import { test } from '../harness/fixtures.ts';

function write(path: string, content: string | Buffer, mode = 0o644) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content, { mode });
  return path;
}
const read = (path: string) => fs.readFileSync(path, 'utf8');
const deals = ({ items }) => Object.fromEntries(items.map(({ path, does, reason }) => [path, reason ?? does]));

test('copies go in and out checked, and a cleanup takes only what is proven', async ({ skerry }) => {
  const { id, home, call } = await startDesktop(skerry);
  const at = (name: string) => join(skerry.project, name);
  const give = async (name: string, more = {}) =>
    (await call('desktop.give', { path: write(at(name), name), ...more })).path;
  const collect = (path: string, to: string) => call('desktop.collect', { path, to: at(to) });
  const [plain, edited, saved, lost, swapped, busy] = [
    await give('plain é.txt'),
    await give('edited'),
    await give('saved'),
    await give('lost'),
    await give('swapped'),
    await give('busy'),
  ];
  const others = await give('others', { task: 'other' });
  for (const path of [edited, saved, lost]) write(path, 'new');
  expect(read(at('edited'))).toBe('edited');
  expect(await collect(saved, 'saved.out')).toEqual({
    path: at('saved.out'),
    size: 3,
    sha256: createHash('sha256').update('new').digest('hex'),
  });
  write((await collect(lost, 'lost.out')).path, 'spoilt');
  fs.renameSync(dirname(swapped), join(home, 'aside'));
  write(swapped, 'swapped');

  await call('job.start', { command: `exec 3>>'${busy}'; touch ready; sleep 999`, task: 'other' });
  await expect.poll(() => fs.existsSync(join(home, 'ready'))).toBe(true);
  fs.symlinkSync(at('edited'), join(home, 'link'));
  const refusals = [
    [busy, 'a'],
    ['link', 'b'],
    ['../state/Xauthority', 'c'],
    ['aside', 'd'],
    ['none', 'e'],
    [saved, 'saved.out'],
  ];
  const codes = await Promise.all(refusals.map(async ([path, to]) => (await failure(collect(path, to))).code));
  expect(codes).toEqual(['BUSY', 'FORBIDDEN', 'FORBIDDEN', 'BAD_REQUEST', 'NOT_FOUND', 'BAD_REQUEST']);
  const agent = await linkTo(skerry, 'Ann');
  expect((await failure(agent('desktop.give', { id, path: join(skerry.home, 'private') }))).code).toBe('DENIED');
  expect((await failure(agent('desktop.collect', { id, path: saved, to: join(skerry.home, 'private/x') }))).code).toBe(
    'DENIED',
  );

  write(at('app/bin/hello'), '#!/bin/sh\necho hello from "$0"\n', 0o755);
  const [app, patched] = [
    await call('desktop.install', { path: at('app') }),
    await call('desktop.install', { path: at('app'), task: 'other' }),
  ];
  expect((await call('desktop.run', { command: 'hello' })).output).toBe(`hello from ${app.path}/bin/hello\n`);
  fs.chmodSync(join(patched.path, 'bin/hello'), 0o777);

  const expected = {
    [plain]: 'remove',
    [saved]: 'remove',
    [app.path]: 'hold',
    [edited]: 'edited was changed, and not collected since',
    [lost]: 'The collected copy of lost is missing or changed',
    [swapped]: 'It is no longer the folder that Skerry made',
    [busy]: expect.stringMatching(/^Process \d+ uses it/),
  };
  const present = () => [plain, saved, app.path, edited, lost, swapped, busy, others].map(fs.existsSync);
  expect(deals(await call('desktop.cleanup', { preview: true }))).toEqual(expected);
  expect(present()).not.toContain(false);
  expect(deals(await call('desktop.cleanup'))).toEqual(expected);
  expect(present()).toEqual([false, false, false, true, true, true, true, true]);
  expect(deals(await call('desktop.cleanup', { task: 'other' }))).toMatchObject({
    [patched.path]: 'app/bin/hello was changed',
  });

  // An install is held for seven days, and no longer.
  expect(await call('desktop.restore', { install: 'app' })).toEqual({ path: app.path });
  await call('desktop.cleanup');
  const [record, held] = [
    join(home, `../state/belongings/${app.install}.json`),
    join(home, `../state/held/${app.install}`),
  ];
  for (const [days, isKept] of [
    [6.9, true],
    [7.1, false],
  ]) {
    write(
      record,
      JSON.stringify({ ...JSON.parse(read(record)), receipt: { step: 'gone', at: Date.now() - days * 86_400_000 } }),
    );
    await call('desktop.cleanup');
    expect(fs.existsSync(held)).toBe(isKept);
  }
});

test('a profile is previewed, applied and rolled back', async ({ skerry }) => {
  const { home, call } = await startDesktop(skerry);
  for (const name of ['.gitconfig', '.config/app/a', '.config/app/b', '.ssh/id'])
    write(join(skerry.userHome, name), 'mine');
  write(join(home, '.gitconfig'), 'theirs');
  const profiles = { work: ['~/.gitconfig', '.config/app/'], keys: ['.ssh'] };
  await skerry.call('settings.set', { key: 'desktopProfiles', value: profiles });
  expect(
    (await failure(skerry.call('settings.set', { key: 'desktopProfiles', value: { up: ['a/../..'] } }))).code,
  ).toBe('BAD_REQUEST');
  expect((await failure(call('desktop.apply', { profile: 'keys' }))).code).toBe('DENIED');

  const planned = { '.gitconfig': 'replace', '.config/app/a': 'add', '.config/app/b': 'add' };
  expect(deals(await call('desktop.apply', { profile: 'work', preview: true }))).toEqual(planned);
  expect(read(join(home, '.gitconfig'))).toBe('theirs');
  expect(deals(await call('desktop.apply', { profile: 'work' }))).toEqual(planned);
  expect(read(join(home, '.gitconfig'))).toBe('mine');
  write(join(home, '.config/app/b'), 'edited');
  expect(deals(await call('desktop.rollback'))).toEqual({
    '.gitconfig': 'restore',
    '.config/app/a': 'remove',
    '.config/app/b': 'It was changed since',
  });
  expect([read(join(home, '.gitconfig')), fs.readdirSync(join(home, '.config/app'))]).toEqual(['theirs', ['b']]);
});

test('a proposed profile leaves out what holds or leads to a secret', async ({ skerry }) => {
  write(join(skerry.userHome, '.gitconfig'), '[user]\nname = Me');
  write(join(skerry.userHome, '.bashrc'), `export GITHUB_TOKEN=ghp_${'a1B2'.repeat(9)}`);
  write(join(skerry.userHome, '.ssh/id'), 'key');
  fs.symlinkSync('.ssh/id', join(skerry.userHome, '.vimrc'));
  await skerry.call('settings.set', { key: 'desktopProfiles', value: { mine: ['notes'] } });
  const { found, profiles } = await skerry.call('desktop.discover', {});
  expect(found.map(({ path }) => path)).toEqual(['.gitconfig', '.bashrc', '.vimrc']);
  expect(profiles).toEqual({ mine: ['notes'], 'mine-2': ['.gitconfig'] });
  expect((await skerry.cli('desktop', 'discover')).stdout).toMatch(
    /leave out.*bashrc.*secret[^]*settings set desktopProfiles/,
  );
});

/** Resolves at the first change in a folder, with the worker frozen, so that the kill meets the work half done. */
function frozenAt(folder: string, workerPid: number) {
  return new Promise<void>((resolve) => {
    const watcher = fs.watch(folder, () => {
      process.kill(workerPid, 'SIGSTOP');
      watcher.close();
      resolve();
    });
  });
}

test.for(['worker', 'daemon', 'caller'])(
  'a kill of the %s in a collect or a cleanup loses nothing',
  async (victim, { skerry }) => {
    const { id, home, call, hold } = await startDesktop(skerry);
    const out = join(skerry.project, 'out');
    fs.mkdirSync(out);

    async function cutOff(args: string[], watched: string) {
      const { workerPid } = await call('desktop.status');
      const frozen = frozenAt(watched, workerPid);
      const caller = spawn(skerry.command[0], [skerry.command[1], 'desktop', ...args], { env: skerry.env });
      const ended = new Promise((resolve) => caller.on('exit', resolve));
      await frozen;
      if (victim === 'daemon') await skerry.crash();
      else process.kill(victim === 'worker' ? workerPid : caller.pid, 'SIGKILL');
      expect(await ended).not.toBe(0);
      if (isAlive(workerPid)) process.kill(workerPid, 'SIGCONT');
    }

    fs.truncateSync(write(join(home, 'large'), ''), 400 * 1024 * 1024);
    await cutOff(['collect', id, 'large', out], out);
    await expect.poll(() => fs.readdirSync(out)).toEqual([]);
    expect((await hold()).unknown).toBeUndefined();
    const content = randomBytes(2_500_000);
    write(join(home, 'large'), content);
    expect(fs.readFileSync((await call('desktop.collect', { path: 'large', to: out })).path).equals(content)).toBe(
      true,
    );

    for (let count = 0; count < 40; count++) write(join(skerry.project, `app/${count}`), 'data', 0o755);
    const path = join(skerry.project, 'app');
    const paths = [];
    for (const verb of ['give', 'install', 'give', 'give']) paths.push((await call(`desktop.${verb}`, { path })).path);
    write(join(paths[3], 'work'), 'unsaved');
    // The cleanup has to wait for this app, which runs from the install, so it cannot end before the kill.
    await call('desktop.open', { command: `trap '' TERM; cd ${paths[1]}; xev` });
    await cutOff(['cleanup', id], join(home, 'Handed'));
    await expect.poll(async () => Boolean((await hold()).unknown)).toBe(victim !== 'caller');
    await call('desktop.recover');
    await call('desktop.cleanup');
    expect(paths.map(fs.existsSync)).toEqual([false, false, false, true]);
    expect(fs.readdirSync(join(home, '../state/held'))).toHaveLength(1);
    expect(fs.readdirSync((await call('desktop.restore', { install: 'app' })).path)).toHaveLength(40);
  },
);
