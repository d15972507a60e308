import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { environmentOf, isAlive, signalAll } from '../../src/platform/processes.ts';
import { launch } from '../harness/agents.ts';
import { limitFiles } from '../harness/disk.ts';
import { test } from '../harness/fixtures.ts';
import { installLightAgent } from '../harness/light-agent.ts';
import { hold } from '../harness/model/script.ts';
import { writeClaudeSettings } from '../harness/sandbox.ts';

const timesSaid = (model, text: string) => model.promptsBeside(text).filter((prompt) => prompt.includes(text)).length;

test('Esc, which fires no hook, ends working; the next message does not join the prompt that comes back', async ({
  skerry,
  model,
}) => {
  const agent = await launch(skerry, {
    prompt: model.script('think for ever\nover two lines', { until: hold().until }),
  });
  await expect.poll(() => timesSaid(model, 'think for ever')).toBe(1);
  expect(await agent.status()).toBe('working');
  await agent.type('\x1b');
  await agent.becomes('idle');

  expect(await agent.send(model.script('something else', { say: 'Fresh.' }))).toEqual({ delivery: 'delivered' });
  expect(await agent.reply()).toBe('Fresh.');
  expect(model.promptsBeside('something else').join()).not.toContain('two lines');
});

test('an API error is failed, with its cause, and the next turn works', async ({ skerry, model }) => {
  const agent = await launch(skerry, { prompt: model.script('break', { error: 400, say: 'No such model.' }) });
  expect(await agent.wait()).toMatchObject({ status: 'failed', detail: expect.stringContaining('No such model.') });
  await agent.send(model.script('try again', { say: 'Better.' }));
  expect(await agent.reply()).toBe('Better.');
});

test('the folder-trust dialog needs the person, and the prompt runs once they have answered it', async ({
  skerry,
  model,
}) => {
  const cwd = join(skerry.userHome, 'untrusted');
  mkdirSync(cwd);
  const agent = await launch(skerry, { cwd, prompt: model.script('after trust', { say: 'Trusted.' }) });
  const item = await agent.request();
  expect(item.kind).toBe('task');
  expect(await agent.send(model.script('and then', { say: 'Then.' }))).toEqual({ delivery: 'queued' });
  await skerry.crash();
  expect(await agent.request()).toEqual(item);

  await agent.type('\x1b[B');
  await agent.shows('❯ Yes');
  await agent.type('\r');
  await expect.poll(agent.items).toEqual([]);
  expect(await agent.reply()).toBe('Then.');
  expect(timesSaid(model, 'after trust')).toBe(1);
});

test("a message waits for the turn's end and for the person's draft, then arrives once", async ({ skerry, model }) => {
  const turn = hold();
  const agent = await launch(skerry, { prompt: model.script('first task', { say: 'First.', until: turn.until }) });
  await agent.becomes('working');
  await agent.type('half a thought');
  expect(await agent.send(model.script('second task', { say: 'Second.' }))).toEqual({ delivery: 'queued' });
  turn.release();

  expect(await agent.wait()).toMatchObject({ status: 'idle', detail: expect.stringContaining('Messages wait') });
  expect(await agent.record()).toMatchObject({ queued: 1 });
  model.script('half a thought', { say: 'Mine.' });
  await agent.shows('half a thought');
  await agent.type('\r');
  await agent.shows('Second.');
  expect(await agent.reply()).toBe('Second.');
  expect([timesSaid(model, 'half a thought'), timesSaid(model, 'second task')]).toEqual([1, 1]);
});

test('a turn that ends while the daemon is down shows as ended, and the next one works, ten times over', async ({
  skerry,
  model,
}) => {
  const agent = await launch(skerry);
  await agent.reply();
  const [{ pid }] = (await skerry.call('terminal.list', {})).terminals;

  for (let round = 0; round < 10; round++) {
    const turn = hold();
    const cue = model.script(`round ${round} of ten`, { say: `Reply ${round}.`, until: turn.until });
    expect(await agent.send(cue)).toEqual({ delivery: 'delivered' });
    await expect.poll(() => timesSaid(model, cue)).toBe(1);

    // With the keeper stopped, no new daemon starts before the turn has ended.
    const { keeperPid, pid: daemon } = await skerry.call('daemon.status', {});
    signalAll([keeperPid], 'SIGSTOP');
    signalAll([daemon], 'SIGKILL');
    turn.release();
    await expect
      .poll(() => transcriptsOf(skerry))
      .toContain(`Reply ${round}.`)
      .finally(() => signalAll([keeperPid], 'SIGCONT'));

    expect(await agent.reply()).toBe(`Reply ${round}.`);
    expect(timesSaid(model, cue)).toBe(1);
  }
  expect((await skerry.call('terminal.list', {})).terminals).toMatchObject([{ pid, status: 'running' }]);
});

function transcriptsOf({ userHome }) {
  const files = readdirSync(join(userHome, '.claude/projects'), { recursive: true, withFileTypes: true });
  return files
    .filter(({ name }) => name.endsWith('.jsonl'))
    .map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'))
    .join('');
}

test("the person's settings are untouched and their hook still runs; closing ends the agent and its token", async ({
  skerry,
  model,
}) => {
  const mark = join(skerry.root, 'own-hook');
  writeClaudeSettings(skerry, {
    hooks: { Stop: [{ hooks: [{ type: 'command', command: `echo $SKERRY_TOKEN > ${mark}` }] }] },
  });
  const settings = () => readFileSync(join(skerry.userHome, '.claude/settings.json'), 'utf8');
  const before = settings();

  const agent = await launch(skerry, { prompt: model.script('say hello', { say: 'Hello.' }) });
  expect(await agent.reply()).toBe('Hello.');
  await expect.poll(() => readFileSync(mark, 'utf8')).toMatch(/^skr_/);
  const [{ pid }] = (await skerry.call('terminal.list', {})).terminals;

  await skerry.call('agent.close', { id: agent.id });
  expect(await agent.record()).toMatchObject({ status: 'done', running: false });
  expect([isAlive(pid), settings(), readdirSync(join(skerry.home, 'files/launches'))]).toEqual([false, before, []]);
  await expect(skerry.as(readFileSync(mark, 'utf8').trim())('agent.list', {})).rejects.toMatchObject({
    code: 'UNAUTHORIZED',
  });
  await expect(agent.send('anyone there?')).rejects.toMatchObject({ code: 'STALE' });

  await skerry.call('agent.remove', { id: agent.id });
  expect(await skerry.call('workspace.state', {})).toMatchObject({ agents: [], terminals: [], cards: [] });
});

test('a launch that cannot work says why, and leaves nothing behind', async ({ skerry }) => {
  const refusal = async (...args: string[]) =>
    JSON.parse((await skerry.cli('agent', 'launch', ...args, '--json')).stdout);
  const naming = (code: string, text: string) => ({ code, message: expect.stringContaining(text) });

  expect(await refusal('claude', '--cwd', 'nowhere')).toEqual(
    naming('NOT_FOUND', `${skerry.project}/nowhere does not exist`),
  );
  expect(await refusal('clod')).toEqual(naming('NOT_FOUND', 'no provider clod'));
  expect(await refusal('claude', '--profile', 'unconfined')).toEqual(naming('BAD_REQUEST', 'add --confirm'));
  expect(await refusal('claude', '--args=--dangerously-skip-permissions')).toEqual(
    naming('BAD_REQUEST', 'would override the profile'),
  );
  expect(await refusal('claude', '--input', '{"env":{"SKERRY_CLI_PATH":"/nowhere"}}')).toEqual(
    naming('NOT_FOUND', 'looked for claude in: /nowhere'),
  );
  expect(await skerry.call('workspace.state', {})).toMatchObject({ agents: [], terminals: [] });
});

test('a CLI that is not on PATH is found under nvm, and starts with its own node', async ({ fresh }) => {
  const bin = join(fresh.userHome, '.nvm/versions/node/v22.1.0/bin');
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, 'claude'), '#!/usr/bin/env node\n', { mode: 0o755 });
  writeFileSync(join(bin, 'node'), '#!/bin/sh\necho its own node; exit 3\n', { mode: 0o755 });
  await fresh.start();

  const agent = await launch(fresh, { env: { HOME: fresh.userHome, PATH: fresh.bin } });
  expect(await agent.wait()).toMatchObject({ status: 'failed', detail: 'It exited with 3' });
  expect(await fresh.read(agent.terminalId)).toBe('its own node');
  await expect(fresh.read(agent.id)).rejects.toThrow(`Use the id of its terminal, ${agent.terminalId}.`);
});

test('a turn that ends while the disk is full is known to have ended once there is room', async ({ skerry }) => {
  installLightAgent(skerry);
  const agent = await launch(skerry, { prompt: 'wait-1' });
  await agent.becomes('working');
  await agent.send('ask-2');

  await limitFiles(skerry, '0');
  const interrupting = skerry.call('agent.interrupt', { id: agent.id });
  await agent.shows('Done with wait-1');
  await expect(skerry.call('note.add', { text: 'Refused' })).rejects.toThrow('The disk is full');
  await limitFiles(skerry, 'unlimited');
  await interrupting;

  await agent.becomes('needs-you');
  await skerry.call('inbox.answer', { id: (await agent.request()).id, answer: 'allow' });
  expect(await agent.reply()).toBe('ask-2');
});

test('on a full disk, Stop all interrupts at once, a restart is refused, and the daemon can still be ended', async ({
  skerry,
}) => {
  installLightAgent(skerry);
  const agent = await launch(skerry, { prompt: 'wait-1' });
  await agent.becomes('working');
  const { pid } = skerry.session();

  await limitFiles(skerry, '0');
  await expect(skerry.call('daemon.restart', {})).rejects.toThrow('The disk is full');
  await skerry.call('control.stop', {});
  await agent.shows('Done with wait-1');
  signalAll([pid], 'SIGTERM');
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test('views are left with the true status when it changes and changes back in one action', async ({ skerry }) => {
  installLightAgent(skerry);
  const agent = await launch(skerry);
  await agent.becomes('idle');
  const [{ pid }] = (await skerry.call('terminal.list', {})).terminals;
  const asAgent = skerry.as(environmentOf(pid).SKERRY_TOKEN);
  const { id } = await asAgent('inbox.request', { kind: 'signin', title: 'Sign in to the shop' });
  const { seq: since } = await skerry.call('workspace.state', {});

  await asAgent('inbox.update', { id, detail: 'As the manager' });
  const { events } = await skerry.call('event.wait', { since });
  expect(events.findLast(({ type }) => type === 'agent.changed').agent.status).toBe('needs-you');
});
