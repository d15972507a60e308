/** The lead's duty, its projects and its tick; the narrator; and what agents are told about Skerry. */
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { launch } from '../harness/agents.ts';
import { test } from '../harness/fixtures.ts';
import { startSecretService } from '../harness/secret-service.ts';

const reply = async (skerry, id) => {
  await skerry.call('agent.wait', { id });
  return (await skerry.call('agent.result', { id })).text;
};

test('its duty is read again at each launch, as an editor saved it, and its primer ends the first meeting', async ({
  skerry,
  model,
}) => {
  await expect(skerry.call('lead.start', {})).rejects.toThrow('--provider');
  const start = (prompt) =>
    skerry.call('lead.start', { provider: 'claude', prompt: model.script(prompt, { say: 'Here.' }) });
  const { id } = await start('hello');
  await reply(skerry, id);
  expect(model.promptsBeside('hello').join()).toMatch(/First meeting[^]*There is no primer yet[^]*inbox: ask/);

  const { duty, primer, folder } = await skerry.json('lead', 'files');
  await expect(skerry.call('agent.launch', { provider: 'claude', cwd: folder })).rejects.toMatchObject({
    code: 'BUSY',
  });
  await skerry.call('agent.close', { id });
  writeFileSync(duty, Buffer.from('\ufeffSpeak in rhyme.', 'utf16le'));
  await expect(start('again')).rejects.toThrow('is not UTF-8');

  writeFileSync(duty, '\ufeffSpeak in rhyme.\r\nAlways.\r\n');
  writeFileSync(primer, 'They keep a shop.');
  expect(await start('again')).toEqual({ id });
  await reply(skerry, id);
  expect(model.promptsBeside('again').join()).toMatch(/Speak in rhyme\.\nAlways\.\n\nYour primer is/);
});

test('it launches only in open projects, each child in a sandbox of its own, and a tick tells it of an exit', async ({
  skerry,
  model,
}) => {
  const other = join(skerry.userHome, 'code/other');
  mkdirSync(other);
  const terminal = await skerry.call('terminal.open', {
    cwd: skerry.project,
    title: 'Build',
    command: 'read x; exit 4',
  });
  model.script('[Skerry]', { say: 'Seen.' });
  const launching = (cwd) => ({ skerry: 'agent_launch', input: { provider: 'claude', cwd } });
  const prompt = model.script('start two', launching(other), launching(skerry.project), { say: 'One started.' });
  const { id } = await skerry.call('lead.start', { provider: 'claude', profile: 'auto', prompt });
  expect(await reply(skerry, id)).toBe('One started.');
  expect(model.results(prompt)[0]).toContain(`They have opened: ${skerry.project}.`);
  expect((await skerry.call('agent.list', {})).agents).toMatchObject([
    { lead: true },
    { owner: id, sandbox: skerry.project },
  ]);

  await skerry.call('terminal.write', { ...terminal, data: '\r' });
  await expect.poll(() => reply(skerry, id)).toBe('Seen.');
  expect(model.promptsBeside('[Skerry] ').at(-1)).toBe(`[Skerry] "Build" (${terminal.id}) exited with 4.`);
});

test('a named model words the steps, from tool names and summaries alone', async ({ skerry, model }) => {
  const asked = [];
  async function answer(request, response) {
    asked.push([request.url, request.headers.authorization, (await json(request)).messages[0].content]);
    response.end(JSON.stringify({ choices: [{ message: { content: 'Read the notes\nand more' } }] }));
  }
  const small = createServer((request, response) => void answer(request, response));
  await once(small.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void small.close());
  await skerry.json('quit');
  Object.assign(skerry.env, await startSecretService(skerry));
  await skerry.start();
  const baseUrl = `http://127.0.0.1:${small.address().port}/v1`;
  await skerry.call('endpoint.save', { name: 'small', protocol: 'openai-chat', baseUrl, model: 'tiny', key: 'dummy' });
  await skerry.call('settings.set', { key: 'narrator', value: 'small' });

  const file_path = join(skerry.project, 'notes.txt');
  writeFileSync(file_path, 'private words');
  const { id } = await launch(skerry, {
    prompt: model.script('read them', { tool: 'Read', input: { file_path } }, { say: 'Read.' }),
  });
  const entries = async () => (await skerry.call('agent.transcript', { id })).entries;
  await expect.poll(entries).toContainEqual(expect.objectContaining({ step: true, text: 'Read the notes' }));
  expect(asked).toEqual([['/v1/chat/completions', 'Bearer dummy', expect.stringMatching(/\n\nRead notes\.txt$/)]]);
});

test('it scans the machine only once the person says yes, and learns names alone', async ({ skerry, model }) => {
  for (const folder of ['src/host/me/api', '.secret/vault']) {
    mkdirSync(join(skerry.userHome, folder, '.git'), { recursive: true });
    for (const file of ['go.mod', '.env']) writeFileSync(join(skerry.userHome, folder, file), 'private words');
  }
  const scanning = { skerry: 'action_call', input: { name: 'lead.scan', input: {} } };
  const prompt = model.script('meet me', scanning, scanning, { say: 'Met.' });
  const { id } = await skerry.call('lead.start', { provider: 'claude', profile: 'auto', prompt });
  for (const answer of ['deny', 'allow']) {
    const items = async () => (await skerry.call('inbox.list', {})).items;
    await expect.poll(items).toMatchObject([{ subject: { text: expect.stringContaining('No file is opened') } }]);
    await skerry.call('inbox.answer', { id: (await items())[0].id, answer });
  }
  await expect.poll(() => reply(skerry, id)).toBe('Met.');
  const [denied, allowed] = model.results(prompt);
  expect(denied).toContain('DENIED');
  expect(allowed).toMatch(/Agent CLIs: claude[^]*src.host.me.api.* go\.mod/);
  expect(allowed).not.toMatch(/vault|\.env|private words/);

  const { token } = await skerry.call('link.create', { name: 'Other', cwd: skerry.project });
  await expect(skerry.as(token)('lead.scan', {})).rejects.toMatchObject({ code: 'FORBIDDEN' });
});
