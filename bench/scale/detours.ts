/** The legs of the tour for what is done less often. */
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { refIn } from '../../test/harness/desktops.ts';
import { HUB_KEY } from '../../test/harness/hub.ts';
import { pairDevice } from '../../test/harness/phone.ts';
import { activate, writePlugin } from '../../test/harness/plugins.ts';
import { writeFiles } from '../../test/harness/repository.ts';

const agentsOf = async ({ call }) => (await call('agent.list', {})).agents;

export async function found(look) {
  for (const deadline = Date.now() + 20_000; Date.now() < deadline; await sleep(10)) {
    const value = await look();
    if (value) return value;
  }
  throw new Error(`The tour waited in vain for ${look}`);
}

async function answerNext({ call }, answer: string) {
  const { id } = await found(async () => (await call('inbox.list', {})).items.find(({ kind }) => kind === 'approval'));
  await call('inbox.answer', { id, answer });
}

async function consents({ step, skerry }) {
  const { id: link, token } = await skerry.call('link.create', { name: 'A', cwd: skerry.project });
  const opening = skerry.as(token)('terminal.open', { command: 'true' });
  await answerNext(skerry, 'always');
  await skerry.call('terminal.remove', await opening);
  await step('guard.forget', { id: (await skerry.call('guard.list', {})).allowances[0].id });
  await skerry.call('link.revoke', { id: link });

  const [widget] = await Promise.all([step('widget.propose', { title: 'A', html: 'a' }), answerNext(skerry, 'allow')]);
  await skerry.call('plugin.remove', widget);
}

async function limits({ step, skerry }) {
  const { id } = await skerry.call('agent.launch', { provider: 'claude', cwd: skerry.project, prompt: 'limit-1' });
  await found(async () => (await agentsOf(skerry)).find((each) => each.id === id).resetsAt);
  await step('agent.snooze', { id });
  await skerry.call('agent.remove', { id });
}

async function endpoints({ step }) {
  await step('endpoint.save', { name: 'A', protocol: 'anthropic', baseUrl: 'http://127.0.0.1:1', key: 'a-dummy-key' });
  await step('endpoint.remove', { name: 'A' });
}

async function requests({ step }) {
  await step('chat.say', { text: 'A' });
  await step('inbox.withdraw', await step('inbox.ask', { prompt: 'A?' }));
  const { id } = await step('inbox.request', { kind: 'info', title: 'A' });
  await step('inbox.withdraw', await step('inbox.update', { id, title: 'B' }));
}

async function leaders({ step, skerry: { call, project: cwd } }) {
  await call('agent.remove', await step('lead.start', { provider: 'claude' }));
  await step('lead.scan', {});
  const { id } = await step('workflow.start', { task: 'm-1', provider: 'claude', cwd });
  await step('workflow.promote', { id, off: true });
  await call('agent.remove', { id });
}

async function trials({ step, repository: cwd, skerry }) {
  const { agents } = await step('trial.start', { prompt: 'm-1', providers: ['claude', 'claude'], cwd });
  for (const { id } of agents) await skerry.call('agent.wait', { id });
  const { id, environment } = (await agentsOf(skerry)).find((each) => each.id === agents[0].id);
  await step('trial.keep', { id, others: 'nothing' });
  await step('review.comment', { id, comments: [{ path: 'a', line: 1, text: 'm-2' }] });
  await step('review.push', { id });
  await skerry.call('agent.remove', { id, keep: 'all' });
  await step('environment.remove', { id: environment.id, keep: 'nothing' });
}

async function apps({ step, skerry: { project: cwd } }) {
  const { id } = await step('app.create', { name: `app-${Date.now()}`, cwd });
  for (const verb of ['share', 'stop', 'start', 'remove']) await step(`app.${verb}`, { id });
}

async function pluginChoices({ step, agent, skerry }) {
  const manifest = {
    id: 'choices',
    permissions: ['tools', 'hooks', 'cards', 'media'],
    tools: [{ name: 'echo', description: 'Repeats its input' }],
    hooks: ['stop'],
    cardActions: [{ id: 'say', title: 'Say' }],
    surfaces: [{ id: 'main', kind: 'card', title: 'A', entry: 'index.html' }],
    modules: [{ id: 'more', title: 'More' }],
  };
  const service = "export const tools = { echo: () => 'a' }, cardActions = { say: () => 'a' };";
  const id = await activate(skerry, writePlugin(skerry, manifest, { 'service.mjs': service, 'index.html': '' }));
  await step('plugin.call', { name: `${id}__echo` });
  await step('plugin.invoke', { id, action: 'say', cardId: agent });
  await step('plugin.hook', { id, hook: 'stop', off: true });
  await step('plugin.show', { id, surface: 'main' });
  await step('plugin.grant', { id, folder: skerry.project });
  await step('plugin.module', { id, module: 'more' });
  await skerry.call('plugin.remove', { id });
}

async function pictures({ step, skerry: { call } }) {
  const create = { width: 1600, height: 1000, channels: 3, background: 'teal' } as const;
  await step('home.upload', { data: (await sharp({ create }).png().toBuffer()).toString('base64') });
  await step('home.picture', {});
  await call('home.upload', {});
}

async function remotes({ step, hub, skerry }) {
  const { id, close } = await pairDevice(skerry, []);
  await step('device.grant', { id, grants: ['watch'] });
  await step('device.revoke', { id });
  close();
  await step('device.pair', { port: 0 });
  await step('device.off', {});
  await step('telemetry.start', { hub, hubKey: HUB_KEY });
  for (const verb of ['send', 'stop']) await step(`telemetry.${verb}`, {});
}

async function attachments({ step, agent: agentId, url, skerry: { call, userHome } }) {
  await step('browser.connect', { profile: userHome });
  const { id: tab } = await call('browser.open', { url });
  await step('browser.attach', { id: tab, agentId });
  await step('browser.detach', { id: tab });
  await call('browser.close', { id: tab });

  const [{ windowId }] = (await step('window.list', {})).windows;
  const { id } = await step('window.attach', { windowId, agentId });
  for (const verb of ['look', 'screenshot']) await step(`window.${verb}`, { id });
  const ref = refIn((await call('window.look', { id })).view, 'textbox');
  await step('window.act', { id, steps: [{ do: 'type', ref, text: String(Date.now()) }] });
  await step('window.drop', { id });
}

async function desktopFiles({ step, hub, skerry: { call, root, userHome } }) {
  await step('desktop.setup', { placement: 'home' });
  const { id, home } = await call('desktop.start', {});
  await call('desktop.open', { id, command: 'mousepad' });
  await step('desktop.wait', { id, text: 'textbox' });
  await step('registry.use', { hub });
  const [{ hash, name }] = (await step('registry.search', { source: 'mousepad' })).tools;
  await step('registry.read', { hash });
  await step('registry.adopt', { id, hash });
  await call('tool.remove', { id, name });
  await call('registry.use', {});

  await call('desktop.screenshot', { id });
  const [shot] = (await step('screenshot.list', { id })).screenshots;
  await step('screenshot.get', { id: shot.id });
  await step('screenshot.clear', { id });
  await step('desktop.close', { id, window: 'mousepad' });

  writeFiles(root, { 'app/a': '#!/bin/sh\n' });
  chmodSync(join(root, 'app/a'), 0o755);
  writeFiles(home, { [id]: 'a' });
  writeFiles(userHome, { '.nanorc': '' });
  await step('desktop.collect', { id, path: id, to: join(root, id) });
  const { install } = await step('desktop.install', { id, path: join(root, 'app') });
  await call('desktop.cleanup', { id });
  await step('desktop.restore', { id, install });
  await call('settings.set', { key: 'desktopProfiles', value: { a: ['.nanorc'] } });
  await step('desktop.apply', { id, profile: 'a' });
  await step('desktop.rollback', { id });
  await call('desktop.remove', { id });
}

export const DETOURS = [
  consents,
  limits,
  endpoints,
  requests,
  leaders,
  trials,
  apps,
  pluginChoices,
  pictures,
  remotes,
  attachments,
  desktopFiles,
];
