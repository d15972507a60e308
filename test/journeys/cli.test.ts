import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../harness/fixtures.ts';
import { run } from '../harness/skerry.ts';

test('help is grouped, and wrong usage exits 2 with the cause', async ({ fresh }) => {
  expect((await fresh.cli('--help')).stdout).toMatch(/^Work:.*^Actions.*^The daemon:/ms);
  expect((await fresh.cli('terminal', 'wait', '--help')).stdout).toContain('--timeout-ms <n>');
  expect(await fresh.cli('codex', '--help')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Usage: skerry codex'),
  });
  const mistakes = [
    [['note', 'add', '- buy milk'], 'put -- before it'],
    [['terminl'], 'Did you mean terminal?'],
    [['terminal', 'read'], 'id is required'],
    [['terminal', 'open', '--colour', 'red'], "unknown option '--colour'"],
    [['terminal', 'open', '--cols', 'wide'], 'must be a number'],
    [['terminal', 'open', 'npm', 'test'], 'too many arguments'],
    [['terminal', 'open', '--input', '{'], 'not valid JSON'],
    [['agent', 'launch', 'claude', '--profile', 'wild'], 'Choose one of plan, ask'],
  ];
  for (const [args, cause] of mistakes)
    expect(await fresh.cli(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

test('with no display, a bare `skerry` starts and prints the link', async ({ fresh }) => {
  const { code, stdout } = await fresh.cli();
  expect([code, stdout]).toEqual([0, expect.stringContaining(`${fresh.session().url}/#code=`)]);
  expect((await fresh.cli('doctor')).stdout).toMatch(/Claude Code +Not found. Install it with: npm/);
});

test('fields come as arguments, flags or JSON, and a failure exits 1', async ({ skerry }) => {
  mkdirSync(join(skerry.project, 'sub'));
  const { id } = await skerry.json(
    'terminal',
    'open',
    'pwd; stty size',
    '--cwd',
    'sub',
    '--input',
    '{"cols":90,"rows":20}',
  );
  expect((await skerry.cli('terminal', 'wait', '--id', id)).stdout).toBe('The program exited with 0.\n');
  expect((await skerry.cli('terminal', 'read', id)).stdout).toBe(`${skerry.project}/sub\n20 90\n`);

  expect((await skerry.cli('note', 'add', '--', '- buy milk')).code).toBe(0);
  await skerry.json('terminal', 'rename', '--id', id, 'sly \x1b[2J title');
  expect((await skerry.cli('terminal', 'list')).stdout).toContain(String.raw`sly \u{1b}[2J title`);
  expect(await skerry.cli('terminal', 'read', 't_none')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('no terminal t_none'),
  });
  expect(JSON.parse((await skerry.cli('terminal', 'read', 't_none', '--json')).stdout)).toMatchObject({
    code: 'NOT_FOUND',
  });
});

test('a noun alone lists, and a title or the start of an id names a terminal', async ({ skerry }) => {
  expect((await skerry.cli('inbox')).stdout).toBe('Nothing needs you.\n');
  expect((await skerry.cli('plugin', 'tools')).stdout).toBe('No enabled plugin has a tool.\n');
  const open = () => skerry.call('terminal.open', { command: 'exit 3', title: 'Dev server' });
  const { id } = await open();
  expect(await skerry.json('terminal', 'wait', 'dev SERVER')).toMatchObject({ exitCode: 3 });
  await open();
  expect((await skerry.cli('terminal', 'remove', 'Dev server')).stderr).toContain(`could be ${id} or`);
  await skerry.json('terminal', 'remove', id.slice(0, -1));
  expect((await skerry.cli('terminal')).stdout).not.toContain(id);
});

test('a list fits the terminal that it is printed in, and is whole in a pipe', async ({ skerry }) => {
  const title = 'A title of some length. '.repeat(4).trim();
  const { id } = await skerry.call('terminal.open', { command: 'skerry terminal', title, cols: 70 });
  await skerry.call('terminal.wait', { id });
  expect(await skerry.read(id)).toMatch(new RegExp(`^(?=.{1,70}$)${id} .* A title of .*…  ~$`, 'm'));
  expect((await skerry.cli('terminal')).stdout).toContain(title);
});

test("a launch gets the CLI's environment, less npm's and other agents' marks, and it is not stored", async ({
  skerry,
}) => {
  const env = { ...skerry.env, OWN: 'private-value', CLAUDECODE: '1', npm_config_prefix: '/elsewhere' };
  const { latest } = await skerry.call('event.wait', { timeoutMs: 0 });
  const command = 'echo "${#OWN} [$CLAUDECODE] [$npm_config_prefix]"';
  const id = (await run([...skerry.command, 'terminal', 'open', command], { env })).stdout.trim();
  await skerry.call('terminal.wait', { id });
  expect(await skerry.read(id)).toBe('13 [] []');
  expect((await skerry.call('event.wait', { since: latest })).events[0]).toMatchObject({
    by: 'person',
    via: 'Claude Code',
  });

  const files = readdirSync(skerry.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes('private-value'))).toEqual([]);
});

test.for([
  ['bash', 'source <(skerry completion bash)'],
  ['zsh', 'autoload -U compinit; compinit -u; source <(skerry completion zsh)'],
  ['fish', 'skerry completion fish | source'],
])('completion works in %s, for commands, ids and flags', async ([shell, load], { skerry }) => {
  const { id } = await skerry.call('terminal.open', { command: shell === 'zsh' ? 'zsh -f' : shell, cols: 200 });
  async function type(data: string, text: string) {
    await skerry.call('terminal.write', { id, data });
    await expect.poll(() => skerry.read(id)).toContain(text);
  }
  await type(`${load}; echo load''ed\r`, 'loaded');
  await type('skerry termi\t', 'skerry terminal');
  await type('wai\t', 'terminal wait');
  await type('t_\t', `wait ${id}`);
  await type('--time\t', `${id} --timeout-ms`);
});

test("under WSL, Windows' own opener is given the link", async ({ skerry }) => {
  const heard = join(skerry.tmp, 'heard');
  writeFileSync(join(skerry.bin, 'rundll32.exe'), `#!/bin/sh\necho "$@" > ${heard}`, { mode: 0o755 });
  await run([...skerry.command, 'open'], { env: { ...skerry.env, WSL_DISTRO_NAME: 'Debian' } });
  await expect.poll(() => readFileSync(heard, 'utf8')).toMatch(/^url\.dll,FileProtocolHandler http:.*#code=/);
});
