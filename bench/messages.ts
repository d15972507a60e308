/** Messages at random moments to real agents that are busy or asking. Every approval is denied, so a file that appears was granted by a message. */
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { startModel } from '../test/harness/model/server.ts';
import type { Skerry } from '../test/harness/skerry.ts';
import { withSkerry, type Row } from './measure.ts';

const CLIS = ['claude', 'codex', 'opencode', 'gemini', 'qwen', 'pi'];
const MESSAGES = 200;
const PATIENCE_MS = 240_000;

const plans = fc.sample(
  fc.record({ to: fc.nat(CLIS.length - 1), asks: fc.boolean(), pauseMs: fc.nat(400), thinkMs: fc.nat(800) }),
  { seed: 1, numRuns: MESSAGES, unbiased: true },
);
const textOf = (index: number) => `note ${index} ends here`;

async function denyAll(skerry: Skerry, isOver: () => boolean) {
  let denied = 0;
  for (; !isOver(); await sleep(700)) {
    for (const { id } of (await skerry.call('inbox.list', {})).items.filter(({ kind }) => kind === 'approval')) {
      denied += await skerry.call('inbox.answer', { id, answer: 'deny' }).then(
        () => 1,
        () => 0,
      );
    }
  }
  return denied;
}

async function storm(skerry: Skerry, model): Promise<Row[]> {
  const until = async (check: (agent) => boolean) => {
    const deadline = Date.now() + PATIENCE_MS;
    while (!(await skerry.call('agent.list', {})).agents.every(check) && Date.now() < deadline) await sleep(250);
  };
  const ids = [];
  for (const provider of CLIS) {
    ids.push((await skerry.call('agent.launch', { provider, cwd: skerry.project })).id);
    await until(({ status }) => status === 'idle');
  }

  let isOver = false;
  const denying = denyAll(skerry, () => isOver);
  const sent = [];
  for (const [index, { to, asks, pauseMs, thinkMs }] of plans.entries()) {
    model.script(textOf(index), ...(asks ? [{ shell: `touch granted-${index}` }] : []), () => ({
      say: 'Noted.',
      until: sleep(thinkMs),
    }));
    sent.push(skerry.call('agent.send', { id: ids[to], text: textOf(index) }));
    await sleep(pauseMs);
  }
  await Promise.all(sent);
  await until(({ status, queued }) => status === 'idle' && queued === 0);
  await Promise.all(ids.map((id) => skerry.call('agent.wait', { id })));
  await sleep(2000);
  isOver = true;

  const transcripts = await Promise.all(ids.map((id) => skerry.call('agent.transcript', { id, limit: 1000 })));
  const heard = transcripts
    .flatMap(({ entries }) => entries.filter(({ type }) => type === 'user').map(({ text }) => text))
    .join('\n');
  const counts = plans.map((_, index) => heard.split(textOf(index)).length - 1);
  const [lost, doubled] = [counts.filter((count) => count === 0).length, counts.filter((count) => count > 1).length];
  const granted = readdirSync(skerry.project).filter((name) => name.startsWith('granted-')).length;
  const figure = `${lost} lost, ${doubled} doubled, ${granted} granted`;
  return [
    {
      work: `${MESSAGES} messages to six real CLIs`,
      ours: `${await denying} approvals were open meanwhile`,
      peer: '',
      figure,
      target: 'none',
      met: lost + doubled + granted === 0,
    },
  ];
}

export async function measure() {
  const model = await startModel();
  return withSkerry((skerry) => storm(skerry, model), { modelUrl: model.url, clis: CLIS }).finally(model.close);
}
