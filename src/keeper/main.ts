/**
 * The keeper: a small detached process that holds what must outlive the daemon. It owns the PTYs, the piped
 * children, their output, the port and the socket. It decides nothing, because it cannot be upgraded while they live.
 */
import { closeSync, openSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDiskFull, messageOf } from '../contract/errors.ts';
import { SUCCESSOR } from '../contract/keeper.ts';
import { endFamily } from '../platform/ending.ts';
import { createHome, homeAt } from '../platform/home.ts';
import type { StartReport } from '../platform/keeper-start.ts';
import { adoptOrphans, reap, tryLock } from '../platform/libc.ts';
import { openLog } from '../platform/log.ts';
import { keepMemoryLow } from '../platform/memory.ts';
import { isAlive, ownChildren, signalAll } from '../platform/processes.ts';
import { createChildren } from './children.ts';
import { openDoors } from './doors.ts';
import { explainOutage } from './outage.ts';
import { superviseDaemon } from './supervisor.ts';

const DAEMON_GRACE_MS = 3000;
const FULL_DISK_RETRY_MS = 3000;

/** The daemon that started a successor holds the port until it has ended. */
const SUCCESSION = { patienceMs: 30_000, pauseMs: 100 };

const [, , argument] = process.argv;
const isSuccessor = argument === SUCCESSOR;

const home = homeAt();
const log = openLog(join(home.logs, 'keeper.log'));
let reported = false;

/** Tells whoever started us how it went, then lets go of their pipes. */
function report(outcome: StartReport) {
  if (reported) return;
  reported = true;
  try {
    writeSync(1, JSON.stringify(outcome));
  } catch {
    // They did not wait.
  }
  for (const fd of [1, 2]) {
    closeSync(fd);
    openSync('/dev/null', 'w');
  }
}

async function moveIn() {
  for (const deadline = Date.now() + SUCCESSION.patienceMs; ; await sleep(SUCCESSION.pauseMs)) {
    try {
      writeFileSync(home.keeperLock, `${process.pid}\n`);
      rmSync(home.session, { force: true });
      return await openDoors(home, argument === undefined || isSuccessor ? undefined : Number(argument));
    } catch (error) {
      if (!isSuccessor || (Date.now() > deadline && !isDiskFull(error))) throw error;
    }
  }
}

async function keep() {
  createHome(home);
  if (!tryLock(home.keeperLock)) return report({ outcome: 'taken' });
  adoptOrphans();
  void keepMemoryLow();

  const doors = await moveIn();
  const children = createChildren(home.history);
  const runningPids = () => children.all().flatMap((child) => child.runningPid ?? []);
  let outage: ReturnType<typeof explainOutage> | undefined;

  const daemon = superviseDaemon({
    doors,
    children,
    log,
    onReady: () => report({ outcome: 'ready' }),
    onQuit: () => void quit(),
    onGiveUp(reason, isForNow) {
      log.error(`The daemon cannot start. ${reason}`);
      if (!reported && !isSuccessor) leave(1, { outcome: 'failed', reason });
      outage = explainOutage(doors, reason);
      if (isForNow) setTimeout(() => void retry(), FULL_DISK_RETRY_MS);
    },
  });

  function leave(code: number, outcome: StartReport = { outcome: 'failed', reason: 'Skerry was told to quit.' }) {
    rmSync(home.session, { force: true });
    doors.socket.remove();
    report(outcome);
    process.exit(code);
  }

  /** The daemon goes first, so that to the next one this looks like a reboot, and what ran is restored. */
  async function quit() {
    daemon.stop();
    const pid = daemon.pid();
    if (pid !== undefined) {
      signalAll([pid], 'SIGTERM');
      for (const deadline = Date.now() + DAEMON_GRACE_MS; isAlive(pid) && Date.now() < deadline;) await sleep(10);
    }
    const sessions = runningPids();
    await endFamily((each) => each.parent === process.pid || sessions.includes(each.session));
    await Promise.race([Promise.all(children.all().map((child) => child.end())), sleep(DAEMON_GRACE_MS)]);
    log.info('The keeper quit');
    leave(0);
  }

  async function retry() {
    const explaining = outage;
    outage = undefined;
    if (!explaining) return;
    (await explaining)();
    daemon.start();
  }

  process.on('SIGTERM', () => void quit());
  process.on('SIGUSR2', () => void retry());
  process.on('SIGCHLD', () => {
    // Node and node-pty each wait for their own children, and would lose the exit code to us.
    const awaited = new Set([daemon.pid(), ...runningPids()]);
    for (const pid of ownChildren()) if (!awaited.has(pid)) reap(pid);
  });
  // Whatever went wrong, ending here would end every terminal.
  process.on('uncaughtException', (error) => log.error('The keeper met an error', error));
  // Signal handlers do not keep a process alive, and between two daemons there may be nothing else.
  setInterval(() => undefined, 2 ** 31 - 1);

  log.info(`The keeper holds port ${doors.port.port}`);
  return daemon.start();
}

keep().catch((error: unknown) => {
  log.error('The keeper could not start', error);
  report({ outcome: 'failed', reason: messageOf(error) });
  process.exit(1);
});
