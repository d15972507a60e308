/** What an agent outside Skerry is given: the guide, an MCP entry, and a short list of tools. */
import { lstatSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { countTokens } from 'gpt-tokenizer';
import { describe, expect, onTestFinished } from 'vitest';
import { test } from '../harness/fixtures.ts';
import { connectMcp } from '../harness/mcp.ts';
import { run } from '../harness/skerry.ts';

test('the guide needs no daemon, and has only what an agent may call', async ({ fresh }) => {
  const { stdout } = await fresh.cli('guide');
  expect(stdout).toMatch(/^- inbox: ask, request, update, withdraw, list$/m);
  expect((await fresh.cli('guide', 'Terminal_Wait')).stdout).toMatch(
    /^terminal\.wait: .*\n {2}id: string\n {2}text\?: string/,
  );
  expect((await fresh.cli('guide', 'settings')).stderr).toContain('has no topic settings');
});

test('the printed entry makes a host a link, with a short tool list that reaches every action', async ({ skerry }) => {
  const { command, args, env } = JSON.parse((await skerry.json('connect', 'cursor')).entry).mcpServers.skerry;
  const client = await connectMcp(new StdioClientTransport({ command, args, env, cwd: skerry.project }));
  onTestFinished(() => client.close());

  expect((await client.listResourceTemplates()).resourceTemplates).toEqual([]);
  const { tools } = await client.listTools();
  expect(countTokens(JSON.stringify(tools))).toBeLessThan(4000);
  expect(tools.map(({ name }) => name)).not.toContain('note_add');
  const use = async (name, input) =>
    (await client.callTool({ name: 'action_call', arguments: { name, input } })).content[0].text;
  expect(await use('note.add', { text: 'Hello' })).toContain('"id"');
  expect(await use('settings.get', {})).toContain('FORBIDDEN');
  expect(await use('note.make', {})).toContain('There is no action note.make');
  await expect(client.callTool({ name: 'note_make' })).rejects.toMatchObject({ code: -32_602 });
  expect((await skerry.call('link.list', {})).links).toMatchObject([
    { name: 'Cursor', profile: 'ask', cwd: skerry.project },
  ]);
});

test('`skerry mcp` still replies to what was asked before its input closed, and gives up on a wait', async ({
  skerry,
}) => {
  const { id: terminal } = await skerry.call('terminal.open', { command: 'cat' });
  const requests = [
    ['initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'pipe', version: '1' } }],
    ['tools/call', { name: 'terminal_list' }],
    ['tools/call', { name: 'terminal_wait', arguments: { id: terminal, timeoutMs: 600_000 } }],
  ].map(([method, params], id) => `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
  const piped = ['sh', '-c', 'printf %s "$0" | "$@" mcp', requests.join(''), ...skerry.command];
  const replies = (await run(piped, { env: skerry.env })).stdout.trim().split('\n');
  expect(replies).toEqual([expect.stringContaining('"id":0'), expect.stringContaining(terminal)]);
});

describe('with the real hosts', () => {
  test.override({ clis: ({}, use) => use(['claude', 'codex']) });

  test('asking for a version leaves no card', async ({ skerry }) => {
    expect(await skerry.cli('claude', '--version')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\d+\./) });
    expect((await skerry.call('agent.list', {})).agents).toEqual([]);
  });

  test.for(['claude', 'codex'])('%s finds the installed entry, and loses it again', async (host, { skerry }) => {
    const listed = async () => (await run([host, 'mcp', 'list'], { env: skerry.env, cwd: skerry.project })).stdout;
    expect(await skerry.json('connect', host, '--install')).toMatchObject({ changed: true });
    expect(await skerry.json('connect', host, '--install')).toMatchObject({ changed: false });
    expect(await listed()).toMatch(/^skerry.*mcp --as/m);
    await skerry.json('connect', host, '--remove');
    expect(await listed()).not.toMatch(/^skerry/m);
  });
});

describe('with hosts whose folder a variable has moved', () => {
  test.override({ clis: ({}, use) => use(['gemini', 'qwen']) });

  test.for([
    ['gemini', 'GEMINI_CLI_HOME'],
    ['qwen', 'QWEN_HOME'],
  ])('%s finds the installed entry', async ([host, variable], { skerry }) => {
    skerry.env[variable] = join(skerry.root, 'moved');
    await skerry.json('connect', host, '--install');
    const { stdout, stderr } = await run([host, 'mcp', 'list'], { env: skerry.env, cwd: skerry.project });
    expect(stdout + stderr).toMatch(/skerry.*mcp --as/);
  });
});

test("a host's file keeps its comments, line ends, mark and link, and a broken one is left alone", async ({
  fresh,
}) => {
  const files = {
    gemini: ['.gemini/settings.json', '\ufeff{\r\n  // Mine\r\n  "theme": "dark"\r\n}\r\n'],
    codex: ['.codex/config.toml', '# Mine\r\n[mcp_servers.other]\r\ncommand = "x"\r\n'],
  };
  for (const [host, [name, text]] of Object.entries(files)) {
    const [path, real] = [join(fresh.userHome, name), join(fresh.root, host)];
    mkdirSync(join(path, '..'));
    writeFileSync(real, text);
    symlinkSync(real, path);
    await fresh.json('connect', host, '--install');
    expect(readFileSync(real, 'utf8')).toContain('--as');
    expect(readFileSync(real, 'utf8')).not.toMatch(/[^\r]\n/);
    await fresh.json('connect', host, '--remove');
    expect([readFileSync(real, 'utf8'), lstatSync(path).isSymbolicLink()]).toEqual([text, true]);

    writeFileSync(real, '{ "a": [ =');
    expect((await fresh.cli('connect', host, '--install')).stderr).toContain('was left as it is');
    expect(readFileSync(real, 'utf8')).toBe('{ "a": [ =');
  }
});
