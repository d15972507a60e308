import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { launch } from '../harness/agents.ts';
import { test } from '../harness/fixtures.ts';
import { writeClaudeSettings } from '../harness/sandbox.ts';

test('through the CLI alone: Allow runs the command, and Deny does not', async ({ skerry, model }) => {
  model.script('make two files', { shell: 'touch allowed.txt' }, { shell: 'touch denied.txt' }, { say: 'One of two.' });
  const id = (await skerry.cli('agent', 'launch', 'claude', 'make two files')).stdout.trim();

  for (const [file, verdict] of [
    ['allowed.txt', 'allow'],
    ['denied.txt', 'deny'],
  ]) {
    expect((await skerry.cli('agent', 'wait', id)).stdout).toContain(`needs-you  Run touch ${file}`);
    const { stdout } = await skerry.cli('inbox', 'list');
    expect(stdout).toContain(`Wants to run, in ~/code/shop\n    touch ${file}\n`);
    expect(existsSync(join(skerry.project, file))).toBe(false);
    expect(await skerry.cli('inbox', 'answer', /i_\w+/.exec(stdout)[0], verdict)).toMatchObject({ code: 0 });
  }

  expect(await skerry.json('agent', 'wait', id)).toEqual({ status: 'idle', timedOut: false });
  expect((await skerry.cli('agent', 'result', id)).stdout).toBe('One of two.\n');
  expect(existsSync(join(skerry.project, 'allowed.txt'))).toBe(true);
  expect(existsSync(join(skerry.project, 'denied.txt'))).toBe(false);
  expect(model.results('make two files')[1]).toContain('The person denied this');
});

test('a Yes in its own terminal clears the item while the command still runs, and a late answer is refused', async ({
  skerry,
  model,
}) => {
  const agent = await launch(skerry, {
    prompt: model.script(
      'slow job',
      { shell: 'touch began; until [ -e finish ]; do sleep 0.1; done' },
      { say: 'Done.' },
    ),
  });
  const item = await agent.request();
  await agent.shows('Do you want to proceed?');
  await expect
    .poll(() => agent.type('1').then(() => existsSync(join(skerry.project, 'began'))), { interval: 1000 })
    .toBe(true);

  await agent.becomes('working');
  expect(await agent.items()).toEqual([]);
  await expect(skerry.call('inbox.answer', { id: item.id, answer: 'deny' })).rejects.toMatchObject({ code: 'STALE' });
  writeFileSync(join(skerry.project, 'finish'), '');
  expect(await agent.reply()).toBe('Done.');
});

test('Esc on the dialog withdraws the item and ends the turn', async ({ skerry, model }) => {
  const agent = await launch(skerry, { prompt: model.script('never mind', { shell: 'touch no.txt' }) });
  await agent.request();
  await skerry.call('agent.interrupt', { id: agent.id });
  await agent.becomes('idle');
  expect(await agent.items()).toEqual([]);
  expect(existsSync(join(skerry.project, 'no.txt'))).toBe(false);
});

test("a request that the person's own hook settles leaves no item", async ({ skerry, model }) => {
  const allow = JSON.stringify({
    hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } },
  });
  const hooks = { PermissionRequest: [{ hooks: [{ type: 'command', command: `sleep 0.05; echo '${allow}'` }] }] };
  writeClaudeSettings(skerry, { hooks });
  const agent = await launch(skerry, { prompt: model.script('settled', { shell: 'touch own.txt' }, { say: 'Done.' }) });
  await agent.shows('Done.');
  await agent.becomes('idle');
  expect(await agent.items()).toEqual([]);
});

test('an edit is shown as a diff in its file', async ({ skerry, model }) => {
  const path = join(skerry.project, 'total.ts');
  writeFileSync(path, 'one\ntwo\nthree\n');
  const steps = [
    { tool: 'Read', input: { file_path: path } },
    { tool: 'Edit', input: { file_path: path, old_string: 'two', new_string: '$& 2' } },
  ];
  const agent = await launch(skerry, { prompt: model.script('edit it', ...steps, { say: 'Edited.' }) });

  const item = await agent.request();
  expect(item.subject).toEqual({ type: 'edit', path, diff: '@@ -1,3 +1,3 @@\n one\n-two\n+$& 2\n three' });
  await skerry.call('inbox.answer', { id: item.id, answer: 'Allow' });
  await agent.reply();
  expect(readFileSync(path, 'utf8')).toBe('one\n$& 2\nthree\n');
});

test('questions are answered by label or in own words', async ({ skerry, model }) => {
  const options = [
    { label: 'Round once', description: 'At the end' },
    { label: 'Round each', description: 'Every line' },
  ];
  const questions = [
    { question: 'How to round?', header: 'Rounding', options },
    { question: 'And refunds?', header: 'Refunds', options },
  ];
  const agent = await launch(skerry, {
    prompt: model.script('ask me', { tool: 'AskUserQuestion', input: { questions } }, { say: 'Thanks.' }),
  });

  const item = await agent.request();
  expect(item).toMatchObject({ kind: 'question', title: 'How to round? And refunds?' });
  expect((await skerry.cli('inbox', 'answer', item.id, 'just one')).stderr).toContain('needs 2 answers');
  await skerry.json('inbox', 'answer', item.id, 'round once', 'Ask finance');
  await agent.reply();
  expect(model.results('ask me')[0]).toMatch(/How to round\?.*Round once.*And refunds\?.*Ask finance/s);
});

test('the plan profile only reads, until the person accepts the plan', async ({ skerry, model }) => {
  const cue = model.script(
    'plan it',
    { shell: 'touch early.txt' },
    { tool: 'mcp__skerry__terminal_open', input: { command: 'touch early.txt' } },
    // The first attempt is refused, with the name of the file that the plan must be in.
    { tool: 'ExitPlanMode', input: { plan: 'Draft.' } },
    (results) => ({ tool: 'Write', input: { file_path: /\/\S+\.md/.exec(results[2])[0], content: 'Make the file.' } }),
    { tool: 'ExitPlanMode' },
    { shell: 'touch late.txt' },
    { say: 'Done.' },
  );
  const agent = await launch(skerry, { prompt: cue, profile: 'plan' });

  const plan = await agent.request();
  expect(plan.subject).toMatchObject({ lead: expect.stringContaining('stop planning'), text: 'Make the file.' });
  expect(existsSync(join(skerry.project, 'early.txt'))).toBe(false);
  await skerry.call('inbox.answer', { id: plan.id, answer: 'allow' });
  expect(await agent.request()).toMatchObject({ title: 'Run touch late.txt' });
  expect(await agent.record()).toMatchObject({ profile: 'ask' });
  expect((await skerry.call('folder.list', {})).folders).toEqual([{ path: skerry.project, profile: 'plan' }]);
});

test('an open approval outlives a crash of the daemon, and can still be answered', async ({ skerry, model }) => {
  const agent = await launch(skerry, {
    prompt: model.script('wait for me', { shell: 'touch after.txt' }, { say: 'Done.' }),
  });
  const item = await agent.request();
  await skerry.crash();
  await skerry.json('restart');

  expect(await agent.request()).toEqual(item);
  await skerry.call('inbox.answer', { id: item.id, answer: 'allow' });
  expect(await agent.reply()).toBe('Done.');
  expect(existsSync(join(skerry.project, 'after.txt'))).toBe(true);
});
