/** Starting, restarting and ending Skerry. */
import { setTimeout as sleep } from 'node:timers/promises';
import { httpCall } from '../client/http.ts';
import { failureOf, SkerryError } from '../contract/errors.ts';
import { homeAt, readIfPresent, readSession } from '../platform/home.ts';
import { daemonCommand } from '../platform/installation.ts';
import { reportOf, spawnKeeper } from '../platform/keeper-start.ts';
import { commandOf, isAlive, signalAll } from '../platform/processes.ts';
import { runProgram } from '../platform/programs.ts';
import { call } from './daemon-address.ts';
import { confirm } from './format.ts';

const POLL_MS = 15;

/** Covers another `skerry start` that is under way, and a `skerry quit` that is still ending its programs. */
const PATIENCE_MS = 15_000;

const home = homeAt();

function ifUnavailable(error: unknown) {
  if (failureOf(error).code !== 'UNAVAILABLE') throw error;
  return undefined;
}

/** Always this home's own daemon, whatever token we hold. */
async function homeStatus() {
  const session = readSession(home);
  return session && httpCall(session)('daemon.status', {}).catch(ifUnavailable);
}

/** The lock file outlives its keeper, and the pid in it may since have gone to another program. */
export function keeperPid() {
  const pid = Number(readIfPresent(home.keeperLock)?.toString());
  return pid && isAlive(pid) && commandOf(pid).includes('keeper.cjs') ? pid : undefined;
}

/** A keeper that has given up on the daemon explains why at its socket, and tries again on a signal. */
async function retryDaemon() {
  const pid = keeperPid();
  const session = readSession(home);
  if (!pid || !session) return sleep(POLL_MS);
  signalAll([pid], 'SIGUSR2');
  await sleep(10 * POLL_MS);
  return void (await httpCall(session)('daemon.status', {}).catch((error: unknown) => {
    if (keeperPid()) throw error;
  }));
}

export async function start(port?: number) {
  let started = false;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline;) {
    const status = await homeStatus();
    if (status && port && new URL(status.url).port !== String(port)) {
      throw new SkerryError(
        'BUSY',
        `Skerry already runs at ${status.url}. To move it, run \`skerry quit\`, then \`skerry start --port ${port}\`.`,
      );
    }
    if (status) return { ...status, started };

    const report = await reportOf(spawnKeeper(home, port));
    if (report.outcome === 'failed') {
      const database = (await import('./doctor.ts')).checkDatabase();
      throw new SkerryError('UNAVAILABLE', database.result === 'fault' ? database.detail : report.reason);
    }
    if (report.outcome === 'taken') await retryDaemon();
    started = true;
  }
  throw new SkerryError('UNAVAILABLE', `Skerry did not start in time. Its logs are in ${home.logs}.`);
}

export async function restart() {
  const before = await call('daemon.status', {}).catch(ifUnavailable);
  if (!before) return start();
  await call('daemon.restart', { command: daemonCommand });
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const status = await call('daemon.status', {});
    if (status.pid !== before.pid) return status;
  }
  throw new SkerryError('BUSY', `The old daemon (pid ${before.pid}) has not ended. Its log is in ${home.logs}.`);
}

async function confirmQuit() {
  const busy = (await call('agent.list', {})).agents.filter(
    ({ status }) => status === 'working' || status === 'needs-you',
  ).length;
  return (
    busy === 0 ||
    confirm(`${busy === 1 ? '1 agent is' : `${busy} agents are`} in the middle of a turn. End everything?`)
  );
}

export async function quit(yes: boolean) {
  const status = await call('daemon.status', {}).catch(ifUnavailable);
  const pid = status?.keeperPid ?? keeperPid();
  if (!pid) return 'absent';
  if (status && !yes && process.stdin.isTTY && !(await confirmQuit())) return 'kept';

  const running = status && (await call('terminal.list', {}).catch(ifUnavailable));
  if (status) await call('daemon.quit', {}).catch(ifUnavailable);
  else signalAll([pid], 'SIGTERM');
  for (const deadline = Date.now() + PATIENCE_MS; isAlive(pid); await sleep(POLL_MS)) {
    if (Date.now() > deadline)
      throw new SkerryError(
        'BUSY',
        `The keeper (pid ${pid}) is still ending its programs. Its log is in ${home.logs}.`,
      );
  }
  if (running?.terminals.some(({ sandbox }) => sandbox)) await runProgram([...daemonCommand, 'tidy'], {});
  return 'quit';
}
