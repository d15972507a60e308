import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Happening } from '../../../contract/transcript.ts';
import { nextCondition } from '../condition.ts';
import { tools } from './acp/tools.ts';
import { createProviders } from './index.ts';

const providers = createProviders(() => ({}));
const RUNS = { seed: 4, numRuns: 100 };

/** A real driver on a host that only keeps what it is told. */
function driven(id: string) {
  const state = { condition: { phase: 'idle' }, memo: { conversation: 'ours', started: 'yes' }, happenings: [] };
  const driver = providers.get(id).drive({
    cwd: '/',
    profile: () => 'ask',
    memo: () => state.memo,
    remember: (memo) => Object.assign(state.memo, memo),
    report: (signal) => (state.condition = nextCondition(state.condition, signal)),
    transcribe: (happenings) => state.happenings.push(...happenings),
  });
  const take = (payload: unknown, key?: string) =>
    driver.receive(payload, { key, signal: new AbortController().signal });
  return { state, driver, take };
}

const hook = (name: string, fields: object) => ({ hook_event_name: name, session_id: 'ours', ...fields });

test.for(['codex', 'qwen', 'opencode'])('%s: a signal that is not known changes nothing', async (id) => {
  const names = fc.constantFrom('PreToolUse', 'PermissionRequest', 'Stop', 'Interrupt', 'Notification', 'Unheard');
  const partial = fc.record({
    hook_event_name: names,
    bridge: fc.constantFrom('approval', 'unheard'),
    tool_input: fc.jsonValue(),
  });
  const property = fc.asyncProperty(fc.oneof(fc.jsonValue(), partial), async (payload) => {
    const { state, take } = driven(id);
    const reply = await take(payload);
    expect(state.condition).toEqual({ phase: 'idle' });
    // The gate fails closed, so a call that cannot be read is denied.
    const isGate = id !== 'opencode' && payload?.hook_event_name === 'PreToolUse';
    const denial = { hookSpecificOutput: expect.objectContaining({ permissionDecision: 'deny' }) };
    expect(reply).toEqual(isGate ? denial : {});
  });
  await fc.assert(property, RUNS);
});

test.for([
  { id: 'codex', old: { turn_id: 'first' }, now: { turn_id: 'second' }, ends: ['Stop', 'Interrupt'] },
  {
    id: 'qwen',
    old: { timestamp: '2030-01-01T10:00' },
    now: { timestamp: '2030-01-01T10:01' },
    ends: ['Stop', 'StopFailure'],
  },
])("$id: an earlier turn's end, however late or often, does not end this turn", async ({ id, old, now, ends }) => {
  const property = fc.asyncProperty(fc.array(fc.constantFrom(...ends)), async (late) => {
    const { state, take } = driven(id);
    for (const turn of [old, now]) await take(hook('UserPromptSubmit', { ...turn, prompt: 'Go' }));
    for (const name of late) await take(hook(name, old));
    expect(state.condition.phase).toBe('working');
    await take(hook('Stop', now));
    expect(state.condition.phase).toBe('idle');
  });
  await fc.assert(property, RUNS);
});

test("a bridge's reports that come twice count once, and an order goes to one poll", async () => {
  const { state, driver, take } = driven('opencode');
  const batch = { bridge: 'reports', reports: [{ type: 'happened', happening: { type: 'user', text: 'Go' } }] };
  for (const key of ['one', 'one', 'two']) await take(batch, key);
  expect(state.happenings).toHaveLength(2);

  const polls = [take({ bridge: 'poll' }), take({ bridge: 'poll' })];
  await driver.deliver('Hello', false);
  expect(await Promise.all(polls)).toEqual([{}, { order: { type: 'deliver', text: 'Hello' } }]);
  expect(driver.isAtPrompt()).toBe(false);
});

test.for(['codex', 'qwen', 'pi'])('%s: a row with any content is read without a fault', (id) => {
  const any = fc.jsonValue({ maxDepth: 2 });
  const parts = fc.array(
    fc.record(
      { type: fc.constantFrom('text', 'toolCall'), text: fc.oneof(fc.string(), any), functionCall: any },
      { requiredKeys: ['type'] },
    ),
  );
  const row = fc.record({
    type: fc.constantFrom('event_msg', 'message', 'user', 'assistant'),
    message: fc.record({ role: fc.constantFrom('user', 'assistant', 'toolResult'), content: parts, parts }),
    payload: fc.record({
      type: fc.constant('item_completed'),
      item: fc.record({ type: fc.constantFrom('AgentMessage', 'FileChange'), content: parts }),
    }),
  });
  const isRead = (each: unknown) => Happening.array().safeParse(providers.get(id).readRow(each)).success;
  expect(fc.check(fc.property(fc.oneof(any, row), isRead), RUNS)).toMatchObject({ failed: false });
});

test('the guard is told of a file that an ACP agent names only as a location', () => {
  const call = { name: 'delete', input: { title: 'Tidy up', paths: ['/other/a.txt'] } };
  expect(tools.describe(call, '/project').deeds).toEqual([{ type: 'delete', path: '/other/a.txt' }]);
});

test("the guard is told of each file in one of Hermes's patches", () => {
  const patch =
    '*** Begin Patch\n*** Update File: a.ts\n*** Move File: b.ts -> ~/b.ts\n*** Delete File: /c\n*** End Patch';
  const input = {
    input: { tool: 'patch', arguments: { mode: 'patch', patch } },
    diffs: [{ path: 'all', newText: patch }],
  };
  const { deeds } = tools.describe({ name: 'edit', input }, '/project');
  expect(deeds.map(({ type, path }) => `${type} ${path}`)).toEqual([
    'write /project/a.ts',
    'write /project/b.ts',
    'write ~/b.ts',
    'delete /c',
  ]);
});

test("Grok's options come before the name of its transport", () => {
  const launch = { file: 'grok', model: 'small', args: ['--reauth'], memo: {}, writeFile: (name: string) => name };
  expect(providers.get('grok').plan(launch).args.slice(1).join(' ')).toBe(
    'grok agent --no-leader --model=small --reauth stdio',
  );
});

const LONG = `/${'deep/'.repeat(45)}shop`;
const piRows = (id: string, cwd: string) => [
  { type: 'session', id, cwd },
  { type: 'message', message: { role: 'user', content: 'Go' } },
];
const claudeRows = (cwd: string) => [{ type: 'user', cwd, message: { content: 'Go' } }];
const cut = `.claude/projects/${LONG.replaceAll('/', '-').slice(0, 200)}`;

test.for([
  {
    id: 'pi',
    env: { PI_CODING_AGENT_SESSION_DIR: '~/moved' },
    files: { 'moved/1_ours': piRows('ours', '/shop'), 'moved/2_other': piRows('other', '/other') },
  },
  {
    id: 'qwen',
    env: { QWEN_RUNTIME_DIR: '~/moved' },
    files: { 'moved/projects/-shop/chats/ours': [{ type: 'user', message: { parts: [{ text: 'Go' }] } }] },
  },
  {
    id: 'claude',
    cwd: LONG,
    files: { [`${cut}-a1/ours`]: claudeRows(LONG), [`${cut}-b2/other`]: claudeRows(`${LONG}2`) },
  },
])(
  "$id: a project's past conversations are found away from their usual place",
  async ({ id, cwd = '/shop', env, files }) => {
    const HOME = mkdtempSync(join(tmpdir(), 'skerry-past-'));
    onTestFinished(() => rmSync(HOME, { recursive: true }));
    for (const [name, rows] of Object.entries(files)) {
      mkdirSync(dirname(join(HOME, name)), { recursive: true });
      writeFileSync(join(HOME, `${name}.jsonl`), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
    }
    expect(await providers.get(id).conversations(cwd, { HOME, ...env }, 10)).toMatchObject([
      { id: 'ours', title: 'Go' },
    ]);
  },
);
