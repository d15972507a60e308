/** Waking and the island: a message's way to an agent that polls, a storm of signals, the tool list, and the page's cost. */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { Agent } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { countTokens } from 'gpt-tokenizer';
import { httpCall } from '../src/client/http.ts';
import { actions } from '../src/contract/registry.ts';
import { environmentOf, allProcesses } from '../src/platform/processes.ts';
import { launchBrowser, newPage, openIsland } from '../test/harness/browser.ts';
import { startDisplay } from '../test/harness/display.ts';
import { connectMcp, overHttp } from '../test/harness/mcp.ts';
import { hold } from '../test/harness/model/script.ts';
import { startModel } from '../test/harness/model/server.ts';
import type { Skerry } from '../test/harness/skerry.ts';
import { loadSource, row, median, ms, percentile, timed, withSkerry } from './measure.ts';

const REST_MS = 10_000;

/** A real Claude Code in the middle of a turn, whose token the benchmark borrows. */
async function workingAgent(skerry: Skerry, model) {
  const prompt = model.script('work on', { say: 'Working', until: hold().until });
  const { id } = await skerry.call('agent.launch', { provider: 'claude', cwd: skerry.project, prompt });
  while (model.promptsBeside(prompt).length === 0) await sleep(50);
  const { url } = skerry.session();
  const token = environmentOf((await skerry.call('terminal.list', {})).terminals[0].pid).SKERRY_TOKEN;
  const connect = (address) => httpCall(address, {}, new Agent({ keepAlive: true }));
  return { id, url, token, asAgent: connect({ url, token }), asPerson: connect({ socket: skerry.session().socket }) };
}

async function latency({ id, asAgent, asPerson }) {
  const samples = [];
  for (let round = 0; round < 300; round++) {
    const polling = asAgent('event.wait', {});
    await sleep(5);
    const sentAt = performance.now();
    const sending = asPerson('agent.send', { id, text: `message ${round}` });
    await polling;
    samples.push(performance.now() - sentAt);
    await sending;
    if ((await polling).events[0].signals[0].text !== `message ${round}`) throw new Error('Another message came.');
  }
  const p95 = percentile(samples, 0.95);
  return row('A message to an agent in event.wait, p95', ms(p95), 'under 10 ms', p95 < 10);
}

async function toolList(agent) {
  const client = await connectMcp(overHttp(agent));
  const { tools } = await client.listTools();
  await client.close();
  const tokens = countTokens(JSON.stringify(tools));
  return row(
    `An agent's tool list (${tools.length} of ${Object.keys(actions).length} actions)`,
    `${tokens} tokens`,
    'under 4,000',
    tokens < 4000,
  );
}

/** No client can call this fast, so the funnel runs here, on its own database and the real clock. */
async function storm() {
  const [{ openDatabase }, { createEvents }, { createFunnel }] = await Promise.all(
    ['kernel/database.ts', 'kernel/events.ts', 'features/wake/funnel.ts'].map(loadSource),
  );
  const folder = mkdtempSync(join(tmpdir(), 'skerry-bench-'));
  const db = openDatabase({ database: join(folder, 'db'), backups: folder });
  const funnel = createFunnel({ db, events: createEvents(db) });
  const all = { except: [], own: true };
  funnel.onRipe((to) => funnel.isDue(to, all) && funnel.cut(to, all));

  const tookMs = await timed(() => {
    for (let index = 0; index < 10_000; index++) {
      const isAnswer = index % 2500 === 7;
      const signal = {
        trigger: isAnswer ? 'answer' : 'connection',
        about: isAnswer ? `i${index}` : `b${index % 300}`,
        text: 'T',
      };
      db.transaction(() => funnel.emit('a', signal, isAnswer ? 'now' : 'significant'));
    }
  });
  await sleep(1100);
  const moments = funnel.moments('a');
  const answers = moments.flatMap(({ signals }) => signals).filter(({ trigger }) => trigger === 'answer').length;
  db.close();
  rmSync(folder, { recursive: true });
  const figure = `${moments.length} moments, ${answers} of 4 answers, taken in within ${ms(tookMs)}`;
  return row(
    '10,000 signals at once',
    figure,
    'a handful, none lost',
    moments.length < 10 && answers === 4 && tookMs < 1000,
  );
}

async function paint(skerry: Skerry) {
  const browser = await launchBrowser();
  const samples = [];
  for (let round = 0; round < 7; round++) {
    const { page } = await newPage(browser);
    await openIsland(page, skerry);
    const firstPaint = () => performance.getEntriesByName('first-contentful-paint')[0]?.startTime;
    samples.push(await (await page.waitForFunction(firstPaint)).jsonValue());
    await page.context().close();
  }
  await browser.close();
  return row(
    "The island's first paint, with an empty cache",
    ms(median(samples)),
    'under 300 ms',
    median(samples) < 300,
  );
}

/** WebKit's threads come and go, so this is the process's own count, in ticks of 10 ms. */
function tickMs(pid: number) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return 10 * (Number(fields[11]) + Number(fields[12]));
}

async function atRest(skerry: Skerry) {
  const display = await startDisplay(skerry);
  display.start('xcompmgr');
  const openMs = await timed(() => skerry.json('island'));
  await sleep(REST_MS);
  const shell = Number(readFileSync(join(skerry.home, 'private/island.lock'), 'utf8'));
  const pids = allProcesses()
    .filter(({ session }) => session === shell)
    .map(({ pid }) => pid);
  const used = () => pids.reduce((sum, pid) => sum + tickMs(pid), 0);
  const before = used();
  await sleep(REST_MS);
  const share = (100 * (used() - before)) / REST_MS;
  await skerry.json('island', '--close');
  display.close();
  return row(
    `The native window at rest (${pids.length} processes; opened in ${ms(openMs)})`,
    `${share.toFixed(2)}% of a core`,
    'under 1%',
    share < 1,
  );
}

export async function measure() {
  const model = await startModel();
  try {
    return await withSkerry(
      async (skerry) => {
        const agent = await workingAgent(skerry, model);
        return [await latency(agent), await storm(), await toolList(agent), await paint(skerry), await atRest(skerry)];
      },
      { modelUrl: model.url },
    );
  } finally {
    model.close();
  }
}
