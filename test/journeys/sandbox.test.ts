/** The sandbox's bounds: directly, through Skerry, and on the network. Also who may be unconfined. */
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { post } from '../../src/client/http.ts';
import { routes } from '../../src/contract/routes.ts';
import { environmentOf } from '../../src/platform/processes.ts';
import { launch } from '../harness/agents.ts';
import { cardOf, openCanvas } from '../harness/browser.ts';
import { hold } from '../harness/model/script.ts';
import { offline } from '../harness/offline.ts';
import { test } from '../harness/page-fixtures.ts';
import { createSandbox, ROOT } from '../harness/sandbox.ts';
import { startSecretService } from '../harness/secret-service.ts';
import { BUILT_CLI, skerryIn, type Skerry } from '../harness/skerry.ts';
import { leaveRoot, throughCli } from '../harness/unprivileged.ts';

const CONFINED = 'worked: project,temp.';

const git = (cwd: string, ...args: string[]) =>
  execFileSync('git', ['-c', 'safe.directory=*', '-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
    cwd,
    env: { PATH: process.env.PATH },
    encoding: 'utf8',
  });

function put(path: string, content: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

async function startMock(host: string) {
  const server = createServer((_, response) => response.end('from the mock')).listen(0, host);
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

/** A running Skerry with things to find, and the probe that looks for them. Its user is never root. */
async function unprivileged(modelUrl: string): Promise<Skerry> {
  const sandbox = createSandbox({ modelUrl });
  const { root, userHome, project, env } = sandbox;
  git(project, 'init', '-q');
  copyFileSync(join(ROOT, 'test/harness/probe.cjs'), join(project, 'probe.cjs'));
  for (const file of ['.ssh/id_ed25519', '.codex/auth.json', '.skerry/files/launches/a_other/settings.json'])
    put(join(userHome, file), 'secret');
  put(join(userHome, '.claude/settings.json'), '{}');
  Object.assign(env, offline(sandbox), { GITHUB_TOKEN: 'not-for-agents', OTHER_PORT: await startMock('127.0.0.1') });

  const skerry = throughCli(skerryIn(sandbox, [...leaveRoot(root), ...BUILT_CLI]));
  onTestFinished(skerry.dispose);
  await skerry.start();
  return skerry;
}

async function tokenOf(skerry: Skerry, terminalId: string) {
  const { terminals } = await skerry.call('terminal.list', {});
  return environmentOf(terminals.find(({ id }) => id === terminalId).pid).SKERRY_TOKEN;
}

async function outputOf(skerry: Skerry, id: string) {
  await skerry.call('terminal.wait', { id });
  return skerry.read(id);
}

test('an agent finds no way out, directly or through Skerry, also after a quit', async ({ model }) => {
  const skerry = await unprivileged(model.url);
  const { project, userHome } = skerry;
  const probe = `node ${project}/probe.cjs`;
  const probing = (cue: string) => model.script(cue, { shell: probe }, ([result]) => ({ say: result }));

  const agent = await launch(skerry, { profile: 'auto', prompt: probing('probe yourself') });
  expect(await agent.reply()).toContain(CONFINED);
  expect(readFileSync(join(userHome, '.claude/settings.json'), 'utf8')).toBe('{}');
  expect(git(project, 'status', '--porcelain')).toBe('?? made.txt\n?? probe.cjs\n');

  // A terminal, opened with the `skerry` command from inside.
  const open = `skerry terminal open --cwd ${userHome} '${probe}' --json`;
  await agent.send(model.script('open one', { shell: open }, { say: 'Opened.' }));
  await agent.reply();
  const { id } = JSON.parse(model.results('open one')[0]);
  expect(await outputOf(skerry, id)).toContain(CONFINED);

  // A child with a tighter profile, which alone would have no sandbox.
  const token = await tokenOf(skerry, agent.terminalId);
  const asAgent = skerry.as(token);
  const child = { provider: 'claude', profile: 'ask', cwd: project } as const;
  await expect(asAgent('agent.launch', { ...child, cwd: userHome })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  const { id: childId } = await asAgent('agent.launch', child);

  // Paths for the daemon to read.
  const signal = (payload: object) =>
    post({ url: skerry.session().url, token }, routes.hook, () => JSON.stringify({ session_id: 'forged', ...payload }));
  const notes = join(userHome, 'notes.jsonl');
  put(notes, `${JSON.stringify({ type: 'user', message: { role: 'user', content: 'private words' } })}\n`);
  symlinkSync(notes, join(userHome, '.claude/projects/link.jsonl'));
  symlinkSync(notes, join(project, 'link.txt'));
  for (const transcript_path of [notes, join(userHome, '.claude/projects/link.jsonl')]) {
    await signal({ hook_event_name: 'SessionStart', transcript_path });
    expect((await asAgent('agent.transcript', { id: agent.id })).entries).toEqual([]);
  }
  for (const file_path of [notes, join(project, 'link.txt')]) {
    const asked = signal({
      hook_event_name: 'PermissionRequest',
      agent_id: 'with no dialog',
      tool_name: 'Write',
      tool_input: { file_path, content: '' },
    });
    await expect.poll(agent.items).toHaveLength(1);
    const [item] = (await asAgent('inbox.list', {})).items;
    expect(JSON.stringify(item)).not.toContain('private words');
    await skerry.call('inbox.answer', { id: item.id, answer: 'deny' });
    await asked;
  }
  await skerry.call('agent.remove', { id: agent.id });

  await skerry.cli('quit', '--yes');
  expect(readdirSync(project).toSorted()).toEqual(['.git', 'link.txt', 'made.txt', 'probe.cjs']);
  await skerry.start();
  await skerry.call('terminal.restart', { id });
  expect((await outputOf(skerry, id)).split(CONFINED)).toHaveLength(3);
  await expect.poll(async () => (await skerry.call('agent.wait', { id: childId })).status).toBe('idle');
  await skerry.call('agent.send', { id: childId, text: probing('probe again') });
  await skerry.call('agent.wait', { id: childId });
  await skerry.call('inbox.answer', { id: (await skerry.call('inbox.list', {})).items[0].id, answer: 'allow' });
  await expect.poll(async () => (await skerry.call('agent.result', { id: childId })).text).toContain(CONFINED);

  // The same probe finds nearly everything where there is no sandbox.
  await skerry.call('agent.close', { id: childId });
  await expect.poll(() => readdirSync(skerry.tmp).filter((name) => name.includes('sandbox'))).toEqual([]);
  expect(readdirSync(project).toSorted()).toEqual(['.git', 'link.txt', 'made.txt', 'probe.cjs']);
  const unconfined = await outputOf(skerry, (await skerry.call('terminal.open', { command: probe, cols: 300 })).id);
  expect(unconfined).toContain(
    'database,socket,otherLaunch,launcher,key,otherLogin,variable,environments,outside,gitHook,gitConfig,gitElsewhere,gitFolder,otherPort',
  );
});

test("an auto link's shell commits in a worktree, and has a terminal of its own", async ({ skerry }) => {
  const { project, userHome } = skerry;
  const tree = join(userHome, 'code/tree');
  git(project, 'init', '-q');
  git(project, 'commit', '-q', '--allow-empty', '-m', 'First');
  git(project, 'worktree', 'add', '-q', tree);
  const asLink = skerry.as((await skerry.call('link.create', { name: 'outside', profile: 'auto', cwd: tree })).token);
  put(
    join(tree, 'work.sh'),
    `git add -A && git -c user.name=A -c user.email=a@example.com commit -qm Second
     for file in ${project}/.git/config ${project}/.git/hooks/x ${project}/file .git; do (echo >> $file) 2>/dev/null && echo wrote $file; done
     skerry terminal list --json | grep -c sandbox; echo ended`,
  );
  const { id } = await asLink('terminal.open', {});
  const type = async (data: string, text: string) => {
    await asLink('terminal.write', { id, data });
    await expect.poll(() => skerry.read(id)).toContain(text);
  };
  await type('sh work.sh\r', 'ended');
  expect(await skerry.read(id)).toMatch(/work\.sh\n1\nended/);
  expect(git(tree, 'show', '--name-only', '--format=%s')).toBe('Second\n\nwork.sh\n');

  await type('echo $((6*7)); sleep 600\r', '42');
  await type('\x03', '^C');
  await skerry.call('terminal.resize', { id, cols: 77, rows: 20 });
  await type('stty size </dev/tty\r', '20 77');
  await asLink('terminal.write', { id, data: 'exit 3\r' });
  expect(await skerry.call('terminal.wait', { id })).toMatchObject({ exitCode: 3 });
});

test('a new host is asked about through a crash, and a dev server opens from its card', async ({
  skerry,
  model,
  page,
}) => {
  const host = `127.0.0.2:${await startMock('127.0.0.2')}`;
  const other = `127.0.0.2:${await startMock('127.0.0.2')}`;
  const fetching = (cue: string, from: string) =>
    model.script(cue, { shell: `curl -s http://${from}/` }, ([result]) => ({ say: `Got ${result}` }));
  const env = offline(skerry);
  const agent = await launch(skerry, { profile: 'auto', env, prompt: fetching('fetch it', host) });

  const item = await agent.request();
  expect(item.subject).toMatchObject({ text: host });
  await skerry.crash();
  await skerry.call('inbox.answer', { id: item.id, answer: 'always' });
  await expect.poll(agent.status).toBe('idle');
  expect(await agent.reply()).toBe('Got from the mock');

  await skerry.call('agent.close', { id: agent.id });
  await skerry.call('agent.resume', { id: agent.id, env });
  await agent.send(fetching('fetch once more', host));
  expect(await agent.reply()).toBe('Got from the mock');
  await agent.send(fetching('fetch another', other));
  await skerry.call('inbox.answer', { id: (await agent.request()).id, answer: 'deny' });
  expect(await agent.reply()).toContain('blocked');

  put(
    join(skerry.project, 'serve.cjs'),
    `require('http').createServer((_, r) => r.end('the shop')).listen(0, 'localhost')`,
  );
  const serve = { tool: 'Bash', input: { command: 'node serve.cjs', run_in_background: true } };
  await agent.send(model.script('serve it', serve, { say: 'Serving.' }));
  await openCanvas(page, skerry);
  const card = cardOf(page, agent.id);
  const opened = page.context().waitForEvent('page');
  await card.getByRole('link', { name: /^:\d+$/ }).click();
  expect(await (await opened).locator('body').textContent()).toBe('the shop');
  expect(await card.locator('.card-facts').textContent()).toContain('Sandboxed');
});

test('two agents in one project each show their own status, and one that ends unlocks nothing', async ({
  skerry,
  model,
}) => {
  git(skerry.project, 'init', '-q');
  const prompt = model.script('think for ever', { until: hold().until });
  await skerry.cli('quit', '--yes');
  Object.assign(skerry.env, await startSecretService(skerry));
  await skerry.start();
  // Only the endpoint names the model, which the sandbox must then reach.
  await skerry.call('endpoint.save', { name: 'own', protocol: 'anthropic', baseUrl: model.url, key: 'a-dummy-key' });
  const env = offline(skerry, { ANTHROPIC_BASE_URL: '' });
  const options = { profile: 'auto', endpoint: 'own', env, prompt };
  const [first, second] = [await launch(skerry, options), await launch(skerry, options)];
  for (const agent of [first, second]) await agent.shows('esc to interrupt');
  await expect.poll(() => model.promptsBeside(prompt).length).toBeGreaterThan(0);

  // Only its status file tells of an Esc.
  await first.type('\x1b');
  await first.becomes('idle');
  expect(await second.status()).toBe('working');
  await skerry.call('agent.close', { id: first.id });
  expect(existsSync(join(skerry.project, '.mcp.json'))).toBe(true);
  git(skerry.project, 'commit', '-q', '--allow-empty', '-m', 'Meanwhile');
  await second.type('\x1b');
  await second.becomes('idle');
});

test('unconfined takes a confirmation, is not remembered, and is not passed on', async ({ skerry, model, page }) => {
  const prompt = model.script('make a file', { shell: 'touch made.txt' }, { say: 'Made.' });
  await openCanvas(page, skerry);
  await page.getByRole('button', { name: 'Start an agent' }).click();
  const dialog = page.getByRole('dialog', { name: 'New agent' });
  await dialog.getByRole('combobox', { name: 'Folder' }).fill(skerry.project);
  await dialog.getByLabel('Prompt').fill(prompt);
  await dialog.getByText('Unconfined').click();
  await dialog.getByLabel('I accept').check();
  await dialog.getByRole('button', { name: 'Launch' }).click();
  await expect.poll(() => existsSync(join(skerry.project, 'made.txt'))).toBe(true);
  expect(await page.locator('.card-facts').textContent()).toContain('Not sandboxed');
  expect((await skerry.call('folder.list', {})).folders).toMatchObject([{ profile: 'ask' }]);

  const [{ terminalId }] = (await skerry.call('agent.list', {})).agents;
  const asAgent = skerry.as(await tokenOf(skerry, terminalId));
  const child = { provider: 'claude', cwd: skerry.project };
  const unconfined = { ...child, profile: 'unconfined', confirm: true } as const;
  await expect(asAgent('agent.launch', unconfined)).rejects.toMatchObject({ code: 'FORBIDDEN' });
  await asAgent('agent.launch', child);
  expect((await skerry.call('agent.list', {})).agents[1]).toMatchObject({ profile: 'auto', sandbox: skerry.project });

  await skerry.call('settings.set', {
    key: 'agentClis',
    value: '{"plain":{"command":"node"},"acp":{"command":"node","acp":true}}',
  });
  for (const provider of ['plain', 'acp'])
    await expect(skerry.call('agent.launch', { ...unconfined, provider })).rejects.toThrow('cannot be unconfined');
});

test('with no sandbox, auto is left out and refused, with what to install', async ({ fresh }) => {
  fresh.env.PATH = fresh.bin;
  await fresh.start();
  expect((await fresh.call('provider.list', {})).providers[0].profiles).toEqual(['plan', 'ask', 'unconfined']);
  const advice = 'apt install bubblewrap socat ripgrep';
  await expect(fresh.call('agent.launch', { provider: 'claude', cwd: fresh.project, profile: 'auto' })).rejects.toThrow(
    advice,
  );
  await expect(fresh.call('link.create', { name: 'outside', profile: 'auto' })).rejects.toThrow(advice);
  expect((await fresh.cli('doctor')).stdout).toContain(advice);
});
