/** Signals, hooks and transcripts, on a real Claude Code agent whose token and conversation the benchmark borrows. */
import { spawnSync } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { Agent } from 'node:http';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { post } from '../src/client/http.ts';
import { cardOf, launchBrowser, newPage, openCanvas } from '../test/harness/browser.ts';
import { startModel } from '../test/harness/model/server.ts';
import { ROOT } from '../test/harness/sandbox.ts';
import type { Skerry } from '../test/harness/skerry.ts';
import { median, ms, percentile, sample, timed, withSkerry, type Row } from './measure.ts';

const under = (work: string, figure: number, limitMs: number): Row => ({
  work,
  ours: ms(figure),
  peer: '',
  figure: ms(figure),
  target: `under ${limitMs} ms`,
  met: figure < limitMs,
});

async function startAgent(skerry: Skerry, model) {
  const { id } = await skerry.call('agent.launch', {
    provider: 'claude',
    cwd: skerry.project,
    prompt: model.script('say hello', { say: 'Hello.' }),
  });
  await skerry.call('agent.wait', { id });
  await sleep(1000);
  const [{ pid }] = (await skerry.call('terminal.list', {})).terminals;
  const token = /SKERRY_TOKEN=([^\0]+)/.exec(readFileSync(`/proc/${pid}/environ`, 'utf8'))[1];
  const file = readdirSync(join(skerry.userHome, '.claude/projects'), { recursive: true, withFileTypes: true }).find(
    ({ name }) => name.endsWith('.jsonl'),
  );
  const payload = (hook_event_name: string, fields = {}) =>
    JSON.stringify({ session_id: basename(file.name, '.jsonl'), cwd: skerry.project, hook_event_name, ...fields });
  const [address, agent] = [{ url: skerry.session().url, token }, new Agent({ keepAlive: true })];
  const hook = (name: string, fields?: object) => post(address, '/hook', () => payload(name, fields), { agent });
  return { id, address, payload, hook, transcript: join(file.parentPath, file.name) };
}

const toolCall = (round: number) => ({
  tool_name: 'Bash',
  tool_input: { command: `npm test -- part-${round}` },
  tool_use_id: `call-${round}`,
});

async function hookCosts({ hook, payload, address }): Promise<Row[]> {
  const overHttp = await sample(300, async (round) => {
    await hook('PreToolUse', toolCall(round));
    await hook('PostToolUse', toolCall(round));
    await hook('PostToolBatch', { tool_calls: [toolCall(round)] });
  });
  const env = { SKERRY_URL: address.url, SKERRY_TOKEN: address.token };
  const byCommand = await sample(40, (round) =>
    spawnSync(process.execPath, [join(ROOT, 'dist/hook.cjs')], { env, input: payload('PreToolUse', toolCall(round)) }),
  );
  return [
    under("A tool call's three HTTP hooks", median(overHttp), 10),
    under("A tool call's command hook", median(byCommand), 50),
  ];
}

async function signalToCard(page, { id, hook }) {
  await hook('Stop');
  await cardOf(page, id).getByText('Idle').first().waitFor();
  await cardOf(page, id).evaluate((card) => {
    globalThis.changes = [];
    new MutationObserver(() => globalThis.changes.push(Date.now())).observe(card, { attributeFilter: ['data-tone'] });
  });
  const sent = [];
  for (let round = 0; round < 100; round++) {
    sent.push(Date.now());
    await hook(round % 2 ? 'Stop' : 'UserPromptSubmit');
    await page.waitForFunction((count) => globalThis.changes.length === count, round + 1);
  }
  const changes = await page.evaluate(() => globalThis.changes);
  return under(
    'Signal to changed card, p95',
    percentile(
      sent.map((at, round) => changes[round] - at),
      0.95,
    ),
    50,
  );
}

async function bigTranscript(skerry: Skerry, page, { id, transcript }): Promise<Row[]> {
  const row = (type: string, part: object) => `${JSON.stringify({ type, message: { content: [part] } })}\n`;
  const turn = (round: number) =>
    row('assistant', {
      type: 'text',
      text: `Step **${round}**: I will run the tests, then:\n\n- read \`total.ts\`\n- round once`,
    }) +
    row('assistant', { type: 'tool_use', id: `call-${round}`, name: 'Bash', input: { command: 'npm test' } }) +
    row('user', { type: 'tool_result', tool_use_id: `call-${round}`, content: 'a line of test output\n'.repeat(200) });
  for (let [round, bytes] = [0, 0]; bytes < 50e6; bytes += turn(round++).length)
    appendFileSync(transcript, turn(round));
  appendFileSync(transcript, row('assistant', { type: 'text', text: 'The **very end**.' }));

  const byAction = await timed(() => skerry.call('agent.transcript', { id }));
  const onCard = await cardOf(page, id).evaluate(async (card) => {
    const start = performance.now();
    [...card.querySelectorAll('button')].find((button) => button.textContent === 'Chat').click();
    while (!card.textContent.includes('The very end.')) await new Promise(requestAnimationFrame);
    return performance.now() - start;
  });
  return [
    under('Opening a 50 MB transcript, as an action', byAction, 300),
    under('Opening it on the card, until rendered', onCard, 300),
  ];
}

export async function measure() {
  const [model, browser] = await Promise.all([startModel(), launchBrowser()]);
  const work = async (skerry: Skerry) => {
    const agent = await startAgent(skerry, model);
    const costs = await hookCosts(agent);
    const { page } = await newPage(browser, { bypassCSP: true });
    await openCanvas(page, skerry);
    return [...costs, await signalToCard(page, agent), ...(await bigTranscript(skerry, page, agent))];
  };
  return withSkerry(work, { modelUrl: model.url }).finally(() => browser.close().finally(model.close));
}
