/** Every action, against every kind of caller. The input is wrong on purpose: whoever is let in gets BAD_REQUEST, and nothing runs. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { actions } from '../../src/contract/registry.ts';
import { routes } from '../../src/contract/routes.ts';
import { environmentOf } from '../../src/platform/processes.ts';
import { launch } from '../harness/agents.ts';
import { test } from '../harness/fixtures.ts';
import { run } from '../harness/skerry.ts';

/** Written out, so that opening an action to agents is a decision made twice. */
const PERSON_ONLY =
  /^(?:(?:activity|attention|device|endpoint|folder|home|link|screenshot|settings|view)\.|lead\.(?!scan)|control\.(?!recover)|plugin\.(?!tools|call)|telemetry\.|registry\.use|inbox\.answer|browser\.(?:attach|connect|pick)|desktop\.(?:setup|discover)|window\.(?:list|attach)|environment\.remove|review\.(?:undo|commit|merge|rebase|push|close)|trial\.|agent\.export|provider\.conversations|terminal\.(?:drop|keep)|guard\.(?:list|forget)|daemon\.(?:restart|quit))/;
const AGENT_ONLY = /^(?:agent\.signal|environment\.(?:setUp|askToMend|report))$/;
const PLUGIN_ONLY = /^(?:store|secret|badge|service|module|program|media|playlist)\./;
const NEVER_THE_PERSON = /^sandbox\./;

const names = Object.keys(actions);
const isChange = (name: string) => actions[name].effect === 'change';

const curlAll = (target: string[], base: string) => [
  'curl',
  '-s',
  '-w',
  '\n',
  '-d',
  '{"notAField":1}',
  ...target,
  ...names.map((name) => base + routes.action(name)),
];

const codesIn = (output: string) =>
  Object.fromEntries(
    output
      .trim()
      .split('\n')
      .map((line, index) => [names[index], JSON.parse(line).code]),
  );

function expected({ kind, plan = false, stopped = false }) {
  const codeFor = (name: string) => {
    if (kind === 'nobody') return 'UNAUTHORIZED';
    if (
      (PERSON_ONLY.test(name) && kind !== 'person') ||
      (AGENT_ONLY.test(name) && kind !== 'agent') ||
      (NEVER_THE_PERSON.test(name) && kind === 'person') ||
      PLUGIN_ONLY.test(name) ||
      (plan && isChange(name))
    )
      return 'FORBIDDEN';
    return stopped && isChange(name) && name !== 'control.stop' ? 'STOPPED' : 'BAD_REQUEST';
  };
  return Object.fromEntries(names.map((name) => [name, codeFor(name)]));
}

test('each kind of caller reaches exactly its own actions, before and during Stop all', async ({ skerry }) => {
  const { url, socket } = skerry.session();
  const onSocket = curlAll(['--unix-socket', socket], 'http://skerry');
  const asProcess = async (env = {}) => codesIn((await run(onSocket, { env: { ...skerry.env, ...env } })).stdout);
  const withToken = async (token: string) =>
    codesIn((await run(curlAll(['-H', `Authorization: Bearer ${token}`], url), { env: skerry.env })).stdout);

  async function agentToken(profile: string) {
    const { terminalId } = await launch(skerry, { profile });
    const { pid } = (await skerry.call('terminal.list', {})).terminals.find(({ id }) => id === terminalId);
    await expect.poll(() => environmentOf(pid).SKERRY_TERMINAL).toBe(terminalId);
    return environmentOf(pid).SKERRY_TOKEN;
  }
  const linkToken = async (profile: string) =>
    (await skerry.call('link.create', { name: 'Outsider', profile, cwd: skerry.project })).token;
  const code = (await skerry.call('view.open', {})).url.split('=')[1];
  const { token: view } = await (
    await fetch(url + routes.signIn, { method: 'POST', body: JSON.stringify({ code }) })
  ).json();
  const [agent, planAgent, link, planLink] = [
    await agentToken('ask'),
    await agentToken('plan'),
    await linkToken('ask'),
    await linkToken('plan'),
  ];

  // A process in a terminal that a link opened is that link, with no token at all.
  writeFileSync(join(skerry.project, 'all.sh'), `${onSocket.map((word) => `'${word}'`).join(' ')} > codes.txt`);
  const opening = skerry.as(link)('terminal.open', { command: 'sh all.sh' });
  await expect.poll(async () => (await skerry.call('inbox.list', {})).items).toHaveLength(1);
  await skerry.call('inbox.answer', { id: (await skerry.call('inbox.list', {})).items[0].id, answer: 'allow' });
  await skerry.call('terminal.wait', await opening);
  expect(codesIn(readFileSync(join(skerry.project, 'codes.txt'), 'utf8'))).toEqual(expected({ kind: 'link' }));

  for (const stopped of [false, true]) {
    if (stopped) await skerry.json('control', 'stop');
    expect(await withToken('skr_unknown')).toEqual(expected({ kind: 'nobody' }));
    expect(await asProcess()).toEqual(expected({ kind: 'person' }));
    expect(await withToken(view)).toEqual(expected({ kind: 'person' }));
    expect(await asProcess({ CLAUDECODE: '1' })).toEqual(expected({ kind: 'person', stopped }));
    expect(await withToken(agent)).toEqual(expected({ kind: 'agent', stopped }));
    expect(await withToken(planAgent)).toEqual(expected({ kind: 'agent', plan: true, stopped }));
    expect(await withToken(link)).toEqual(expected({ kind: 'link', stopped }));
    expect(await withToken(planLink)).toEqual(expected({ kind: 'link', plan: true, stopped }));
  }
});
