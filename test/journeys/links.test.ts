/** An outside agent, over HTTP and MCP. */
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { test } from '../harness/fixtures.ts';
import { connectMcp, ERAS, overHttp, overStdio } from '../harness/mcp.ts';

async function link(skerry, options = {}) {
  const made = await skerry.call('link.create', { name: 'Outsider', cwd: skerry.project, ...options });
  return { ...made, call: skerry.as(made.token), headers: { authorization: `Bearer ${made.token}` } };
}

async function nextItem(skerry) {
  await expect.poll(async () => (await skerry.call('inbox.list', {})).items).toHaveLength(1);
  const [item] = (await skerry.call('inbox.list', {})).items;
  return { ...item, answer: (answer: string) => skerry.call('inbox.answer', { id: item.id, answer }) };
}

async function mcp(transport, era?) {
  const client = await connectMcp(transport, { era });
  onTestFinished(() => client.close());
  const use = async (name: string, input = {}) =>
    JSON.parse((await client.callTool({ name, arguments: input })).content[0].text);
  return { use, tools: async () => (await client.listTools()).tools.map(({ name }) => name) };
}

const codeOf = (promise: Promise<unknown>) =>
  promise.then(
    () => 'ok',
    ({ code }) => code,
  );

test.for(ERAS)(
  'over MCP (%j), a link sees only its own tools, and what it starts is approved first',
  async (era, { skerry }) => {
    const { use, tools } = await mcp(overHttp(await link(skerry)), era);
    expect(await tools()).toContain('terminal_open');
    expect(await tools()).not.toContain('inbox_answer');

    const denied = use('terminal_open', { command: 'touch no.txt' });
    const item = await nextItem(skerry);
    expect(item).toMatchObject({ asker: 'Outsider', title: 'Run touch no.txt' });
    expect(await use('inbox_answer', { id: item.id, answer: 'allow' })).toMatchObject({ code: 'FORBIDDEN' });
    await item.answer('deny');
    expect(await denied).toMatchObject({ code: 'DENIED' });
    expect(await skerry.call('terminal.list', {})).toEqual({ terminals: [] });
  },
);

test('MCP on standard input and output lasts through a crash of the daemon', async ({ skerry }) => {
  const { use, tools } = await mcp(overStdio(skerry));
  expect(await tools()).toContain('terminal_read');
  const { id } = await use('terminal_open', { command: 'echo over stdio' });
  await skerry.crash();
  await use('terminal_wait', { id });
  expect(await use('terminal_read', { id })).toEqual({ text: 'over stdio' });
});

test("the person's settings reach no link, in the state or in an event", async ({ skerry }) => {
  const { call } = await link(skerry);
  const { seq: since } = await call('workspace.state', {});
  await skerry.call('settings.set', { key: 'agentClis', value: { mine: { command: 'cat', args: ['hunter2'] } } });
  const seenBy = async (caller) =>
    [await caller('workspace.state', {}), await caller('event.wait', { since, all: true })].map((reply) =>
      JSON.stringify(reply).includes('hunter2'),
    );
  expect(await seenBy(skerry.call)).toEqual([true, true]);
  expect(await seenBy(call)).toEqual([false, false]);
});

test("a link's long read is cut to its end, and says so", async ({ skerry }) => {
  const { call } = await link(skerry);
  const { id } = await skerry.call('terminal.open', { command: 'seq 200000' });
  await skerry.call('terminal.wait', { id });
  const [notice, ...lines] = (await call('terminal.read', { id, lines: 100_000 })).text.split('\n');
  const all = Array.from({ length: 200_000 }, (_, index) => index + 1).join('\n');
  expect(notice).toContain('left out');
  expect(lines.join('\n')).toBe(all.slice(-64_000));
});

test('a link types only into its own terminal, and each line is approved whole', async ({ skerry }) => {
  const { call } = await link(skerry);
  const theirs = await skerry.call('terminal.open', {});
  expect(await codeOf(call('terminal.write', { ...theirs, data: 'ls' }))).toBe('FORBIDDEN');
  expect(await codeOf(call('terminal.close', theirs))).toBe('FORBIDDEN');

  const opening = call('terminal.open', { env: { BASH_ENV: 'ignored', ONLY_MINE: 'yes' } });
  await (await nextItem(skerry)).answer('allow');
  const { id } = await opening;
  await call('terminal.write', { id, data: 'touch typed$ONLY_MINE' });
  await skerry.crash();

  // More text behind the approval's back makes it void.
  const first = codeOf(call('terminal.write', { id, data: '\r' }));
  const stale = await nextItem(skerry);
  await call('terminal.write', { id, data: '.txt' });
  await stale.answer('allow');
  expect(await first).toBe('STALE');

  const second = call('terminal.write', { id, data: '\r' });
  const item = await nextItem(skerry);
  expect(item.subject.command).toBe('touch typed$ONLY_MINE.txt');
  await item.answer('allow');
  await second;
  await expect.poll(() => existsSync(join(skerry.project, 'typed.txt'))).toBe(true);
});

test('an approval goes when its asker does, and is rejoined when a crash cuts the asker off', async ({ skerry }) => {
  const { call } = await link(skerry);
  const leaving = new AbortController();
  const left = codeOf(call('terminal.open', { command: 'true' }, leaving.signal));
  await nextItem(skerry);
  leaving.abort();
  await left;
  await expect.poll(() => skerry.call('inbox.list', {})).toEqual({ items: [] });

  const opening = call('terminal.open', { command: 'true' });
  const item = await nextItem(skerry);
  await skerry.crash();
  await item.answer('allow');
  expect((await skerry.call('terminal.wait', await opening)).exitCode).toBe(0);
  expect(await codeOf(item.answer('deny'))).toBe('STALE');
});

test("revoking a link cuts its socket and its calls; Skerry's own secrets never reach it", async ({ skerry }) => {
  const { id, url, call, headers } = await link(skerry);
  const printed = await skerry.call('terminal.open', { command: 'skerry open --print' });
  await skerry.call('terminal.wait', printed);
  expect((await call('terminal.read', printed)).text).toBe(`${url}/#code=[masked]`);

  const socket = new WebSocket(`${url}/socket`, { headers });
  await once(socket, 'open');
  const closed = once(socket, 'close');
  const waiting = codeOf(call('terminal.open', {}));
  await nextItem(skerry);
  await skerry.json('link', 'revoke', id);
  expect([await waiting, (await closed)[0], await codeOf(call('agent.list', {}))]).toEqual([
    'UNAUTHORIZED',
    4401,
    'UNAUTHORIZED',
  ]);
  expect(await skerry.call('inbox.list', {})).toEqual({ items: [] });
});
