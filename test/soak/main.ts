/**
 * `npm run soak -- [MINUTES] [SEED] [SECONDS BETWEEN FAULTS]`. Faults strike for the first half of the time. The second has
 * only the load, since memory and descriptors can level off only in processes that live.
 */
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statfsSync } from 'node:fs';
import { Agent } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { median, residentMb } from '../../bench/measure.ts';
import { httpCall } from '../../src/client/http.ts';
import { actions } from '../../src/contract/registry.ts';
import { allProcesses, commandOf, isAlive } from '../../src/platform/processes.ts';
import { installLightAgent } from '../harness/light-agent.ts';
import { createSandbox } from '../harness/sandbox.ts';
import { startSite } from '../harness/site.ts';
import { skerryIn } from '../harness/skerry.ts';
import { createFaults, pidsOf } from './faults.ts';
import { prepareLoad } from './load.ts';

const [minutes = 30, seed = 1, faultEverySeconds = 12] = process.argv.slice(2).map(Number);
const FAULT_EVERY_MS = faultEverySeconds * 1000;
const CALL_MS = 90_000;
const RECOVERY_MS = 36_000;
const SETTLE_MS = 120_000;

/** How much may be added from the second third of the calm to the last; in the first, new processes warm up. Activity and history fill their caps only after hours. */
const LEVEL = { 'memory (MB)': 15, descriptors: 15, 'disk (MB)': 15, processes: 10 };

const dice = fc.sample(fc.nat(), { seed, numRuns: 100_000, unbiased: true });
let thrown = 0;
const pick = (choices) => choices[dice[thrown++ % dice.length] % choices.length];
const count = (tally, key) => void (tally[key] = (tally[key] ?? 0) + 1);

const others = new Set(allProcesses().map(({ pid }) => pid));
const skerry = skerryIn(createSandbox());
mkdirSync(skerry.home);
execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=600m,mode=700', 'none', skerry.home]);
installLightAgent(skerry);

/** The logs go with the soak's own disk. */
function printErrors() {
  for (const name of ['keeper.log', 'daemon.log']) {
    const lines = readFileSync(join(skerry.home, 'private/logs', name), 'utf8').split('\n');
    const errors = lines
      .filter(
        (line, at) =>
          line.includes(' error ') ||
          lines
            .slice(at - 12, at)
            .join()
            .includes('crashed'),
      )
      .map((line) => line.slice(0, 200));
    console.log(
      `The last errors in ${name}:\n${errors
        .filter((line) => !/notification|aborted|is full/.test(line) || line.includes('crashed'))
        .slice(-60)
        .join('\n')}`,
    );
  }
}
process.on('uncaughtExceptionMonitor', printErrors);

await skerry.start();
const sockets = new Agent();
const direct = httpCall({ socket: skerry.session().socket }, actions, sockets);
const call = (name, input) => direct(name, input, AbortSignal.timeout(CALL_MS));
const site = await startSite();
const { agents, jobs, answerAll, acknowledged, ledger } = await prepareLoad(skerry, call, site, pick);

const calmAt = Date.now() + minutes * 30_000;
const endAt = calmAt + minutes * 30_000;
const [struck, refusals, keeperKills, samples, inCalm, unexplained] = [{}, {}, [], [], [], []];

async function repeat(name, pauseMs, work, until = endAt) {
  for (let number = 1; Date.now() < until; number++) {
    const isCalm = Date.now() > calmAt + RECOVERY_MS;
    await work(number).catch(({ code, message }) => {
      count(refusals, `${name}: ${code ?? message}`);
      if (code === 'INTERNAL') unexplained.push(message);
      if (isCalm) inCalm.push(`${name}: ${message}`);
    });
    await sleep(pauseMs);
  }
}

const faults = createFaults(skerry, sockets);
let deck = [];
/** Each fault strikes once before any strikes again. */
async function strike() {
  if (deck.length === 0) deck = Object.keys(faults);
  const name = pick(deck);
  deck = deck.filter((each) => each !== name);
  count(struck, name);
  if (name === 'kill the keeper') keeperKills.push(Date.now());
  await faults[name]();
}

async function sample() {
  if (Date.now() < calmAt) return;
  const pids = [...pidsOf('daemon'), ...pidsOf('keeper')];
  const { blocks, bfree, bsize } = statfsSync(skerry.home);
  samples.push({
    'memory (MB)': pids.reduce((sum, pid) => sum + residentMb(pid), 0),
    descriptors: pids.flatMap((pid) => readdirSync(`/proc/${pid}/fd`)).length,
    'disk (MB)': ((blocks - bfree) * bsize) / 1e6,
    processes: allProcesses().length,
  });
}

await Promise.all([
  ...Object.entries(jobs).map(([name, [pauseMs, work]]) => repeat(name, pauseMs, work)),
  repeat('answer', 300, answerAll),
  repeat('fault', FAULT_EVERY_MS, strike, calmAt),
  repeat('sample', 2000, sample),
]);

async function unsettled() {
  const state = await call('workspace.state', {});
  const queues = await Promise.all(agents.map((id) => call('agent.queue', { id })));
  return [
    ...state.agents
      .filter(({ id, status, running }) =>
        agents.includes(id) ? !running || !['idle', 'done'].includes(status) : running,
      )
      .map(({ id, status, detail }) => `${id} is ${status} (${detail})`),
    ...queues.flatMap(({ messages }) => messages.map(({ text }) => `${text} is queued`)),
    ...state.items.map(({ subject }) => JSON.stringify(subject)),
    ...state.runs.filter(({ status }) => status === 'running').map(({ id }) => `${id} runs`),
  ];
}
for (const deadline = Date.now() + SETTLE_MS; Date.now() < deadline && (await unsettled()).length > 0; await sleep(500))
  await answerAll().catch(() => undefined);

const stuck = await unsettled();
const lines = ledger().filter((line) => /-\d/.test(line));
const clicks = [...new Set(site.requests)].flatMap((path) => /^\/clicked\/\d+/.exec(path) ?? []);
const { notes } = await call('note.list', {});
const { runs } = await call('workflow.list', {});
const missing = (wanted, found) => wanted.filter((each) => !found.includes(each));
const doubles = (all) => all.filter((each, index) => all.indexOf(each) !== index);
/** An agent that dies with the keeper cannot take the answer that is on its way. */
const answers = [...acknowledged.answers].filter(([, at]) =>
  keeperKills.every((killedAt) => Math.abs(killedAt - at) > 2000),
);
const thirds = [0, 1, 2].map((part) => samples.slice((part * samples.length) / 3, ((part + 1) * samples.length) / 3));
const levels = Object.keys(LEVEL).map((name) => [
  name,
  ...thirds.map((third) => Math.round(median(third.map((each) => each[name])))),
]);

// One that a dead keeper left behind would be ended by the quit too, and so is looked for before it.
const { terminals } = await call('terminal.list', {});
const strays = allProcesses().filter(
  ({ pid, session }) => commandOf(pid).includes(skerry.bin) && !terminals.some((each) => each.pid === session),
);
const orphans = strays.map(({ pid }) => commandOf(pid).slice(0, 100));

await skerry.json('quit', '--yes');
await sleep(3000);
site.close();
const findings = {
  'lost messages': missing(
    acknowledged.messages.map((word) => `got ${word}`),
    lines,
  ),
  'lost answers': missing(
    answers.map(([word]) => `allowed ${word}`),
    lines,
  ),
  'lost notes': missing(
    [...acknowledged.notes.values()],
    notes.map(({ text }) => text),
  ),
  'lost clicks': missing(acknowledged.clicks, clicks),
  'lost commands': missing(
    acknowledged.commands.map((word) => `ran ${word}`),
    lines,
  ),
  'lost runs': missing(
    acknowledged.runs.slice(-10),
    runs.map(({ id }) => id),
  ),
  'done twice': doubles([...lines, ...clicks, ...notes.map(({ text }) => text)]),
  stuck,
  'failed in the calm': inCalm,
  'failed with no cause named': unexplained,
  orphans,
  'left after the quit': allProcesses()
    .filter(({ pid }) => !others.has(pid) && isAlive(pid))
    .map(({ pid }) => commandOf(pid).slice(0, 100)),
  growing: levels.filter(([name, , second, last]) => last - second > LEVEL[name]).map(([name]) => name),
};

const sizes = Object.entries(acknowledged).map(([name, all]) => [name, all.length ?? all.size]);
console.log({ minutes, seed, struck, acknowledged: Object.fromEntries(sizes), refusals, levels });
for (const [name, found] of Object.entries(findings))
  console.log(`${name}: ${found.length}`, ...found.slice(0, 8).map((each) => `\n  ${each}`));
if (Object.values(findings).flat().length > 0) {
  printErrors();
  process.exitCode = 1;
}
execFileSync('umount', ['--lazy', skerry.home]);
await skerry.dispose();
