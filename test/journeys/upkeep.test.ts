import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { test } from '../harness/fixtures.ts';
import { createRepository, launchInWorktree, writeFiles } from '../harness/repository.ts';
import { createSandbox, ROOT } from '../harness/sandbox.ts';
import { startSecretService } from '../harness/secret-service.ts';
import { run, skerryIn } from '../harness/skerry.ts';

const notesOf = async (skerry) => (await skerry.call('note.list', {})).notes.map(({ text }) => text);

test('a backup taken while output pours in restores here and elsewhere, and a bad one changes nothing', async ({
  skerry,
}) => {
  await skerry.call('note.add', { text: 'kept' });
  await skerry.json('settings', 'set', 'theme', 'light');
  const { id } = await skerry.call('terminal.open', { command: 'echo remember this' });
  await expect.poll(() => skerry.read(id)).toContain('remember this');
  const flood = await skerry.call('terminal.open', { command: 'yes' });
  const { file } = await skerry.json('backup');
  await skerry.call('terminal.close', { id: flood.id });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect((await skerry.cli('backup', file)).stderr).toContain('exists already');
  await skerry.call('note.add', { text: 'later' });

  expect((await skerry.cli('restore', file)).stderr).toContain('`skerry quit` first');
  await skerry.json('quit');
  const whole = readFileSync(file);
  for (const bytes of [whole.subarray(0, whole.length / 2), 'no archive', '']) {
    writeFileSync(join(skerry.project, 'bad.tgz'), bytes);
    expect(await skerry.cli('restore', 'bad.tgz')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('nothing was changed'),
    });
  }
  await skerry.start();
  expect(await notesOf(skerry)).toHaveLength(2);
  await skerry.json('quit');

  const elsewhere = skerryIn(createSandbox());
  onTestFinished(elsewhere.dispose);
  for (const each of [skerry, elsewhere]) {
    const { replaced } = await each.json('restore', file);
    expect(replaced !== undefined && existsSync(join(replaced, 'private/skerry.db'))).toBe(each === skerry);
    await each.start();
    expect([await notesOf(each), (await each.call('settings.get', {})).settings.theme]).toEqual([['kept'], 'light']);
    expect(await each.read(id)).toContain('remember this');
  }
});

const HOMES = join(ROOT, 'test/homes');

test.for(readdirSync(HOMES).filter((name) => name.endsWith('.json')))(
  'the stored home %s opens whole',
  async (name, { fresh }) => {
    await fresh.json('restore', join(HOMES, name.replace('.json', '.tgz')));
    await fresh.start();
    for (const { action, input, reply } of JSON.parse(readFileSync(join(HOMES, name), 'utf8')))
      expect({ action, reply: await fresh.call(action, input) }).toMatchObject({ action, reply });
    expect([
      (await fresh.call('settings.get', {})).settings.theme,
      (await fresh.call('activity.verify', {})).intact,
    ]).toEqual(['light', true]);
  },
);

test('uninstall previews, takes only its own, keeps data and worktrees unless told, and carries on after a failure', async ({
  skerry,
}) => {
  Object.assign(skerry.env, await startSecretService(skerry));
  await skerry.json('quit');
  await skerry.start();
  createRepository(skerry, { 'a.txt': '' });
  await launchInWorktree(skerry);
  await skerry.call('endpoint.save', {
    name: 'Other',
    protocol: 'anthropic',
    baseUrl: 'http://127.0.0.1:9',
    key: 'a-dummy-key',
  });
  const codex = join(skerry.userHome, '.codex/config.toml');
  writeFiles(skerry.userHome, {
    '.codex/config.toml': 'model = "mine"\n',
    '.cursor/mcp.json': '{"mcpServers": {"skerry": {"env": {"SKERRY_HOME": "/another"}}}}',
    '.skerry/mine.txt': '',
    'profile/Preferences': '',
  });
  await skerry.json('connect', 'codex', '--install');
  const { hosts } = await skerry.json('browser', 'connect', '--profile', join(skerry.userHome, 'profile'));

  const preview = await skerry.json('uninstall');
  expect(preview).toMatchObject({
    done: false,
    steps: [/End Skerry/, /config.toml/, /NativeMessagingHosts/].map((text) => expect.stringMatching(text)),
  });
  expect((await skerry.cli('status')).code).toBe(0);

  // The second step fails, since a folder is in the way of the edit.
  const blocked = await run(
    ['sh', '-c', `mkdir "${codex}.$$.new" && exec "$@"`, 'sh', ...skerry.command, 'uninstall', '--yes'],
    { env: skerry.env },
  );
  expect([blocked.code, (await skerry.cli('status')).code]).toEqual([1, 1]);
  expect((await skerry.json('uninstall', '--yes')).steps).toEqual(preview.steps.slice(1));
  expect([
    readFileSync(codex, 'utf8'),
    existsSync(hosts[0]),
    existsSync(join(skerry.home, 'private/skerry.db')),
  ]).toEqual(['model = "mine"\n', false, true]);

  expect((await skerry.json('uninstall', '--data', '--yes')).steps[0]).toContain('"endpoint Other"');
  expect([readdirSync(skerry.home).toSorted(), readdirSync(join(skerry.home, 'files'))]).toEqual([
    ['files', 'mine.txt'],
    ['worktrees'],
  ]);
  await skerry.json('uninstall', '--worktrees', '--yes');
  expect(
    (await run(['git', 'worktree', 'list'], { cwd: skerry.project, env: skerry.env })).stdout.trim().split('\n'),
  ).toHaveLength(1);
  expect(readdirSync(skerry.home)).toEqual(['mine.txt']);

  await skerry.start();
  expect((await skerry.json('uninstall', '--data')).steps.join()).not.toContain('keyring');
});

test('with no service manager, service install says so and leaves nothing', async ({ fresh }) => {
  const skerry = skerryIn(fresh);
  expect(await skerry.cli('service', 'install')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('systemctl'),
  });
  expect(await skerry.json('service', 'remove')).toEqual({ removed: false });
});
