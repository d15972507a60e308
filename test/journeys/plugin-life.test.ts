/** Installing plugins, consenting to them, and services that misbehave. */
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { limitFiles } from '../harness/disk.ts';
import { test } from '../harness/fixtures.ts';
import { activate, pluginOf, writePlugin } from '../harness/plugins.ts';
import { createRepository } from '../harness/repository.ts';

const withTool = (id, body, more = {}) =>
  [
    { id, permissions: ['tools'], tools: [{ name: 'go', description: 'Goes' }], ...more },
    { 'service.mjs': `export const tools = { go: ${body} };` },
  ] as const;

test('a package that is wrong is refused with the cause, and one as an editor saved it is not', async ({ skerry }) => {
  const install = (manifest, files?, spoil = (_folder) => {}) => {
    const source = writePlugin(skerry, manifest, files);
    spoil(source);
    return skerry.call('plugin.install', { source });
  };
  const surfaces = (entry) => [{ id: 'main', kind: 'card', title: 'Main', entry }];
  await expect(install({ id: 'aa', permissions: ['root'] })).rejects.toThrow('permissions.0');
  await expect(install({ id: 'bb', hosts: ['example.test'] })).rejects.toThrow('hosts: needs the permission network');
  await expect(install({ id: 'cc', surfaces: surfaces('../aa/x.html') })).rejects.toThrow(
    'surfaces.0.entry: must be a path inside',
  );
  await expect(install({ id: 'dd', surfaces: surfaces('x.html') })).rejects.toThrow('there is no file x.html');
  await expect(install({ id: 'ee' }, {}, (folder) => symlinkSync(skerry.home, join(folder, 'home')))).rejects.toThrow(
    'home is a link',
  );
  await expect(
    install({ id: 'ff' }, { big: '' }, (folder) => truncateSync(join(folder, 'big'), 26 * 2 ** 20)),
  ).rejects.toMatchObject({ code: 'TOO_LARGE' });
  await expect(skerry.call('plugin.install', { source: skerry.project })).rejects.toThrow('no skerry.plugin.json');
  expect((await skerry.call('plugin.list', {})).plugins).toEqual([]);

  const saved = '\ufeff{\r\n  // Mine\r\n  "id": "gg", "name": "G", "version": "1",\r\n}\r\n';
  expect(await install({ id: 'gg' }, { 'skerry.plugin.json': saved })).toMatchObject({ id: 'gg', permissions: [] });
  await install({ id: 'hh', surfaces: surfaces('./x.html') }, { 'x.html': '' });
  await expect(install({ id: 'ii', surfaces: surfaces('./.env') })).rejects.toThrow('no hidden part');
});

test("a service's syntax error is in its log, with the file and line, and the log goes with its plugin", async ({
  skerry,
}) => {
  const id = await activate(skerry, writePlugin(skerry, ...withTool('typo', '\r\n;')));
  await expect
    .poll(async () => (await skerry.call('plugin.log', { id })).text)
    .toMatch(/service\.mjs:2[^]*SyntaxError/);

  await skerry.call('plugin.remove', { id });
  await skerry.call('plugin.install', { source: writePlugin(skerry, ...withTool('typo', '() => 1')) });
  expect(await skerry.call('plugin.log', { id })).toEqual({ text: '' });
});

test('from git, nothing runs before both consents, and any change takes the second back', async ({ skerry }) => {
  const folder = writePlugin(skerry, ...withTool('tool', '() => 1'));
  const ran = join(skerry.root, 'ran');
  const { commit } = createRepository(
    skerry,
    { 'package.json': JSON.stringify({ scripts: { prepare: `touch ${ran}` } }) },
    folder,
  );
  const go = async () =>
    (await skerry.call('plugin.call', { name: 'tool__go' }).catch(({ code }) => ({ view: code }))).view;

  const { sha256, view } = await skerry.json('plugin', 'install', `file://${folder}`);
  expect(view).toContain('Give agents tools (tools)');
  expect((await skerry.call('plugin.enable', { id: 'tool' })).note).toContain('skerry plugin trust tool');
  expect(await go()).toBe('NOT_FOUND');
  await skerry.call('plugin.trust', { id: 'tool', sha256 });
  expect([await go(), existsSync(ran)]).toEqual(['1', false]);

  commit({ 'service.mjs': 'export const tools = { go: () => 2 };' });
  const updated = await skerry.call('plugin.update', { id: 'tool' });
  expect(await pluginOf(skerry, 'tool')).toMatchObject({ enabled: true, native: 'untrusted' });
  await expect(skerry.call('plugin.trust', { id: 'tool', sha256 })).rejects.toMatchObject({ code: 'STALE' });
  await skerry.call('plugin.trust', { id: 'tool' });
  await skerry.crash();
  expect(await go()).toBe('2');

  appendFileSync(join(skerry.home, 'private/plugins/tool', updated.sha256, 'package.json'), ' ');
  await skerry.crash();
  await expect
    .poll(() => pluginOf(skerry, 'tool'))
    .toMatchObject({ native: 'untrusted', problem: expect.stringContaining('have changed') });

  commit({
    'skerry.plugin.json': readFileSync(join(folder, 'skerry.plugin.json'), 'utf8').replace(
      '["tools"]',
      '["tools","chat"]',
    ),
  });
  await skerry.call('plugin.update', { id: 'tool' });
  expect(await pluginOf(skerry, 'tool')).toMatchObject({ enabled: false });
  await skerry.call('plugin.remove', { id: 'tool' });
  expect(existsSync(join(skerry.home, 'private/plugins/tool'))).toBe(false);
});

test('a service that crashes in a loop, floods or hangs is stopped and shown as such', async ({ skerry }) => {
  const guarding = { permissions: ['guard'], guard: ['command'] };
  await activate(
    skerry,
    writePlugin(skerry, { id: 'hangs', ...guarding }, { 'service.mjs': 'export function decide() { for (;;); }' }),
  );
  const link = skerry.as(
    (await skerry.call('link.create', { name: 'Outsider', profile: 'auto', cwd: skerry.project })).token,
  );
  const opening = link('terminal.open', { command: 'true' });

  await activate(skerry, writePlugin(skerry, { id: 'crashes' }, { 'service.mjs': "throw new Error('no good');" }));
  await activate(
    skerry,
    writePlugin(
      skerry,
      ...withTool(
        'floods',
        "() => { for (let n = 0; n < 5000; n++) skerry.call('x').catch(() => {}); return new Promise(() => {}); }",
      ),
    ),
  );
  await expect(skerry.call('plugin.call', { name: 'floods__go' })).rejects.toThrow('flooded Skerry');

  const items = async () => (await skerry.call('inbox.list', {})).items;
  await expect
    .poll(items)
    .toMatchObject([{ concern: expect.stringContaining('hangs failed: its service did not answer') }]);
  await skerry.call('inbox.answer', { id: (await items())[0].id, answer: 'deny' });
  await expect(opening).rejects.toMatchObject({ code: 'DENIED' });

  const logOf = async (id) => (await skerry.call('plugin.log', { id })).text;
  await expect.poll(() => logOf('hangs')).toContain('[The service hung]');
  await expect
    .poll(() => pluginOf(skerry, 'crashes'))
    .toMatchObject({ native: 'failed', problem: expect.stringContaining('5 failures') });
  expect(await logOf('crashes')).toContain('no good');
});

test('a service that ends on a full disk is started again, and the daemon lives', async ({ skerry }) => {
  await activate(skerry, writePlugin(skerry, ...withTool('brief', '({ quit }) => (quit ? process.exit(3) : "here")')));
  const { pid } = skerry.session();
  await limitFiles(skerry, '0');
  await expect(skerry.call('plugin.call', { name: 'brief__go', args: { quit: true } })).rejects.toThrow('exited');
  expect(await skerry.call('plugin.call', { name: 'brief__go', args: {} })).toEqual({ view: 'here' });
  await limitFiles(skerry, 'unlimited');
  expect(skerry.session().pid).toBe(pid);
});

test('`plugin new` makes one that works, and `plugin dev` reloads it', async ({ skerry }) => {
  await skerry.cli('plugin', 'new', 'mine');
  const [file, ...args] = [...skerry.command, 'plugin', 'dev', 'mine'];
  const dev = spawn(file, args, { cwd: skerry.project, env: skerry.env });
  onTestFinished(() => void dev.kill());
  let printed = '';
  dev.stdout.on('data', (bytes) => (printed += bytes));
  await expect.poll(() => printed).toContain('The service has started.');
  const count = async () => (await skerry.call('plugin.call', { name: 'mine__count' })).view;
  expect(await count()).toBe('0');
  writeFileSync(join(skerry.project, 'mine/service.mjs'), "export const tools = { count: () => 'many' };");
  await expect.poll(count).toBe('many');
});
