/**
 * The tether: the program in a remote agent's terminal. It starts the outpost over there, carries keys, output and
 * requests to and from it, and connects again for as long as it takes. It never runs the agent here.
 */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import pLimit from 'p-limit';
import { httpCall } from '../client/http.ts';
import type { TetherOrder, ToOutpost, ToTether } from '../contract/environment-link.ts';
import { messageOf } from '../contract/errors.ts';
import type { Input } from '../contract/registry.ts';
import { createLink } from '../platform/lasting-link.ts';
import { createDialler, Obstacle } from './dialling.ts';
import { serveErrands } from './errands.ts';
import { createMirror } from './mirror.ts';
import { createRelay } from './relay.ts';

const RETRY_MS = { least: 500, most: 10_000 };

/** After what only the person can mend. A host may ban whoever keeps failing to sign in. */
const SLOW_RETRY_MS = 120_000;

/** A cluster may take this long to add a node. A start that still fails then calls the person, and is tried on. */
const OVERDUE_MS = 120_000;

/** The keeper kills what is left two seconds after its hang-up. */
const FAREWELL_MS = 1000;

const MAX_REASON_CHARS = 1500;

/** Over there, the agent gets these of ours, and those that the person named. */
const CARRIED = ['SKERRY_TOKEN', 'SKERRY_API_KEY', 'TERM', 'COLORTERM', 'TERM_PROGRAM'];

const order = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')) as TetherOrder;
const { reach, launch } = order;
const { SKERRY_URL: url = '', SKERRY_TOKEN: token = '' } = process.env;
const { stdin, stdout } = process;
const call = httpCall({ url, token });
const ignore = () => undefined;

/** The daemon must know of the start before it hears from the CLI, so reports and requests leave in one order. */
const inOrder = pLimit(1);

let hasStarted = false;
let isEnding = false;
let shown: string | undefined;
let asked: { reason: string; withdrawal: AbortController } | undefined;
let connection: Promise<unknown> | undefined;
const sleepers = new Set<() => void>();

const link = createLink<ToTether, ToOutpost>(onMessage);
const dialler = createDialler(order);
const mirror = createMirror(order);
const relay = createRelay(link, url);
const errands = serveErrands(order.socket, link, mirror.sizeOf);

const size = () => ({ cols: stdout.columns, rows: stdout.rows });

const plain = (reason: string) => reason.replaceAll(/\p{Cc}+/gu, ' ').slice(0, MAX_REASON_CHARS);
const tryNow = () => sleepers.forEach((wake) => wake());

/** One question stands for as long as its reason does, so a retry that fails alike does not call the person again. */
function askToMend(reason?: string) {
  if (reason === asked?.reason) return;
  asked?.withdrawal.abort();
  asked = reason === undefined ? undefined : { reason, withdrawal: new AbortController() };
  if (!asked) return;
  call('environment.askToMend', { reason: asked.reason }, asked.withdrawal.signal).then(() => {
    asked = undefined;
    return tryNow();
  }, ignore);
}

/** Once the CLI runs the screen is its own, so then only the card says what it waits for. */
function report(news: Input<'environment.report'>, needsPerson = false) {
  const waiting = news.waiting && plain(news.waiting);
  askToMend(needsPerson ? waiting : undefined);
  if (isEnding || (waiting === shown && !news.started)) return;
  shown = waiting;
  if (waiting && !hasStarted) stdout.write(`${waiting}\r\n`);
  inOrder(() => call('environment.report', { ...news, waiting })).catch(ignore);
}

/** A key in the terminal, or the person's answer, cuts the wait short. */
function waitToRetry(reason: string, delayMs: number) {
  report({ waiting: reason }, delayMs === SLOW_RETRY_MS || (!hasStarted && performance.now() > OVERDUE_MS));
  return new Promise<void>((resolve) => {
    const timer = setTimeout(wake, delayMs);
    function wake() {
      clearTimeout(timer);
      sleepers.delete(wake);
      resolve();
    }
    sleepers.add(wake);
  });
}

function start() {
  const names = [...CARRIED, ...(reach.variables ?? [])].filter((name) => name in process.env);
  const env = Object.fromEntries(names.map((name) => [name, process.env[name] ?? '']));
  link.send({ type: 'start', launch, size: size(), env, viaShell: reach.viaShell });
}

async function end(exitCode: number) {
  if (isEnding) return;
  isEnding = true;
  errands.close();
  link.send({ type: 'end' });
  // The outpost hangs up when the CLI has ended.
  if (connection) await Promise.race([connection, once(AbortSignal.timeout(FAREWELL_MS), 'abort')]);
  await dialler.rest().finally(() => process.exit(exitCode));
}

function onMessage(message: ToTether, body: Buffer) {
  switch (message.type) {
    case 'output':
      return stdout.write(body);
    case 'started':
      hasStarted = true;
      link.send({ type: 'resize', size: size() });
      return report({ started: { cwd: message.cwd, memo: message.memo } });
    case 'refused':
      return waitToRetry(`It cannot start in ${reach.label}. ${message.reason}`, SLOW_RETRY_MS).then(start);
    case 'request':
    case 'abort':
      return inOrder(relay, message, body);
    case 'done':
      return errands.settle(message);
    case 'transcript':
    case 'status':
      return mirror.take(message, body);
    case 'exit':
      return end(message.exitCode);
  }
}

async function stayConnected(delayMs: number): Promise<void> {
  try {
    const stream = await dialler.dial();
    if (!stream) {
      stdout.write(`\r\nThe agent no longer runs in ${reach.label}, which may have been restarted.\r\n`);
      return await end(1);
    }
    link.join(stream);
    if (hasStarted) report({});
    connection = new Promise((closed) => stream.on('close', closed));
    await connection;
    connection = undefined;
    delayMs = RETRY_MS.least;
    await waitToRetry(`The connection to ${reach.label} has dropped. Connecting again.`, delayMs);
  } catch (error) {
    await waitToRetry(
      `Waiting for ${reach.label}. ${messageOf(error)}`,
      error instanceof Obstacle ? SLOW_RETRY_MS : delayMs,
    );
  }
  if (!isEnding) void stayConnected(Math.min(2 * delayMs, RETRY_MS.most));
}

// The terminal may be gone before the last output has come.
stdout.on('error', ignore).on('resize', () => link.send({ type: 'resize', size: size() }));
stdin.setRawMode(true).on('error', ignore);
stdin.on('data', (keys: Buffer) => {
  if (hasStarted) link.send({ type: 'keys' }, keys);
  else if (keys.includes('\x03')) void end(130);
  tryNow();
});
for (const signal of ['SIGHUP', 'SIGTERM']) process.on(signal, () => void end(129));

start();
void stayConnected(RETRY_MS.least);
