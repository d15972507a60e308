/** A walk through the actions that leaves the workspace as it was. `step` calls one and times it; `call` only prepares. */
import { join } from 'node:path';
import { describe } from '../../src/contract/describe.ts';
import { actions } from '../../src/contract/registry.ts';
import { writePlugin } from '../../test/harness/plugins.ts';
import { writeFiles } from '../../test/harness/repository.ts';
import { refIn } from '../../test/harness/tabs.ts';
import { DETOURS, found } from './detours.ts';

/** These have their turn where there is something for them to read. */
const NOT_ALONE = /^(window\.list|registry\.|home\.picture|browser\.look)/;

/** A search is for a word that is nowhere, which is its worst case. */
async function reads({ step, agent, terminal, skerry: { project: cwd } }) {
  for (const [name, { effect, internal }] of Object.entries(actions))
    if (effect === 'read' && !internal && !describe(name).input.required?.length && !NOT_ALONE.test(name))
      await step(name, name === 'event.wait' ? { timeoutMs: 0 } : {});
  for (const verb of ['result', 'queue', 'transcript', 'export']) await step(`agent.${verb}`, { id: agent });
  await step('agent.wait', { id: agent, timeoutMs: 0 });
  await step('terminal.read', { id: terminal });
  await step('terminal.wait', { id: terminal, text: 'FILLED', timeoutMs: 0 });
  for (const noun of ['agent', 'terminal']) await step(`${noun}.search`, { query: 'nowhere-7' });
  await step('guard.check', { command: 'git status', cwd });
  await step('provider.conversations', { provider: 'claude', cwd });
  await step('folder.complete', { prefix: cwd });
}

async function terminals({ step, skerry: { project: cwd } }) {
  const { id } = await step('terminal.open', { command: 'cat', cwd });
  await step('terminal.write', { id, data: 'a' });
  await step('terminal.resize', { id, cols: 90, rows: 20 });
  await step('terminal.rename', { id, title: 'A' });
  await step('terminal.keep', { id, restore: false });
  await step('terminal.drop', { id, name: 'a', data: 'YQ==' });
  for (const verb of ['restart', 'close', 'remove']) await step(`terminal.${verb}`, { id });
}

async function agents({ step, how, skerry: { call, project: cwd } }) {
  const { id } = await step('agent.launch', { provider: 'claude', cwd, prompt: 'ask-1' });
  await call('agent.wait', { id });
  await step('agent.send', { id, text: 'm-1' });
  await step('agent.broadcast', { ids: [id], text: 'm-2' });
  for (const { seq } of (await call('agent.queue', { id })).messages) await step('agent.unsend', { id, seq });
  await step('inbox.answer', { id: (await call('inbox.list', {})).items[0].id, answer: 'allow' });
  await call('agent.wait', { id });
  await step('agent.rename', { id, title: 'A' });
  for (const verb of ['interrupt', 'close', 'resume', 'remove']) await step(`agent.${verb}`, { id });
  await step('control.stop', {});
  // It is never a tool.
  await (how === 'MCP' ? call : step)('control.resume', {});
}

async function reviews({ step, repository, skerry: { call } }) {
  const environment = { kind: 'worktree' };
  const { id } = await call('agent.launch', { provider: 'claude', cwd: repository, environment });
  await call('agent.wait', { id });
  const agent = (await call('agent.list', {})).agents.find((each) => each.id === id);
  writeFiles(agent.cwd, { [id]: 'a\n' });
  for (const verb of ['files', 'diff', 'turns']) await step(`review.${verb}`, { id });
  await step('review.close', await step('review.open', { id }));
  await step('environment.inspect', { id: agent.environment.id });
  const lastTurn = async () => (await call('review.turns', { id })).turns[0]?.turn;
  await call('agent.send', { id, text: 'wait-1' });
  await found(async () => (await call('agent.wait', { id, timeoutMs: 0 })).status === 'working');
  // A real agent's first edit waits for the snapshot that begins its turn. This does so too.
  await call('review.files', { id });
  writeFiles(agent.cwd, { undone: 'a\n' });
  await call('terminal.write', { id: agent.terminalId, data: 'a' });
  await step('review.undo', { id, turn: await found(lastTurn) });
  await step('review.commit', { id, message: 'A' });
  await step('review.rebase', { id });
  await step('review.merge', { id });
  await call('agent.remove', { id, keep: 'nothing' });
}

async function canvas({ step, skerry: { project: path } }) {
  for (const [noun, field] of Object.entries({ note: 'text', region: 'name' })) {
    const { id } = await step(`${noun}.add`, { [field]: 'A' });
    await step(`${noun}.edit`, { id, [field]: 'B' });
    await step('card.place', { id, x: 0, y: 0 });
    for (const verb of ['remove', 'restore', 'remove']) await step(`${noun}.${verb}`, { id });
  }
  await step('home.arrange', { columns: 4 });
  for (const verb of ['open', 'close']) await step(`folder.${verb}`, { path });
}

async function access({ step, skerry: { project: cwd } }) {
  await step('settings.set', { key: 'theme', value: 'light' });
  await step('settings.reset', { key: 'theme' });
  await step('link.revoke', { id: (await step('link.create', { name: 'A', cwd })).id });
  for (const verb of ['open', 'revoke']) await step(`view.${verb}`, {});
}

async function workflows({ step, skerry: { project: cwd } }) {
  const { id } = await step('workflow.run', { script: "return ask('Well?', ['a', 'b']);", cwd });
  for (const verb of ['cancel', 'resume', 'cancel', 'wait', 'result', 'remove']) await step(`workflow.${verb}`, { id });
}

async function plugins({ step, skerry }) {
  const manifest = { id: 'tour', permissions: ['tools'], tools: [{ name: 'echo', description: 'Repeats its input' }] };
  const source = writePlugin(skerry, manifest, { 'service.mjs': "export const tools = { echo: () => 'a' };" });
  const { id } = await step('plugin.install', { source });
  for (const verb of ['trust', 'enable', 'log', 'disable', 'update', 'remove']) await step(`plugin.${verb}`, { id });
}

async function browser({ step, url, skerry: { call } }) {
  const { id } = await step('browser.open', { url });
  for (const verb of ['look', 'screenshot', 'logs']) await step(`browser.${verb}`, { id });
  const ref = refIn((await call('browser.look', { id })).view, 'Go');
  await step('browser.act', { id, steps: [{ do: 'click', ref }] });
  await step('browser.script', { id, code: '1' });
  await step('tool.save', { id, name: 'a', description: 'A', steps: [{ do: 'click', role: 'button', name: 'Go' }] });
  for (const verb of ['run', 'remove']) await step(`tool.${verb}`, { id, name: 'a' });
  for (const verb of ['take', 'release', 'recover']) await step(`control.${verb}`, { resource: id });
  await step('browser.close', { id });
}

async function desktops({ step, skerry: { project } }) {
  const { id } = await step('desktop.start', {});
  await step('desktop.open', { id, command: 'mousepad' });
  for (const verb of ['status', 'look', 'screenshot', 'windows', 'apps']) await step(`desktop.${verb}`, { id });
  await step('desktop.act', { id, steps: [{ do: 'click', x: 10, y: 10 }] });
  await step('desktop.rename', { id, title: 'A' });
  await step('desktop.run', { id, command: 'true' });
  const { job } = await step('job.start', { id, command: 'sleep 60' });
  await step('job.list', { id });
  for (const verb of ['stop', 'wait']) await step(`job.${verb}`, { id, job });
  await step('desktop.give', { id, path: join(project, 'ledger') });
  for (const verb of ['cleanup', 'recover', 'stop', 'remove']) await step(`desktop.${verb}`, { id });
}

export async function tour(parts) {
  for (const leg of [
    reads,
    terminals,
    agents,
    reviews,
    canvas,
    access,
    workflows,
    plugins,
    browser,
    desktops,
    ...DETOURS,
  ])
    await leg(parts);
}
