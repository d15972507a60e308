/** `skerry island`: starts the shell that this system has, once for each home. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { SkerryError } from '../contract/errors.ts';
import { SHELL_READY, SHELL_URL_VARIABLE } from '../contract/shell.ts';
import { inheritable } from '../platform/environment.ts';
import { homeAt, readIfPresent } from '../platform/home.ts';
import { openLock } from '../platform/libc.ts';
import { signalAll } from '../platform/processes.ts';
import { call } from './daemon-address.ts';
import { findShell, type Shell } from './shells.ts';

const PATIENCE_MS = 60_000;

const home = homeAt();
const lockPath = join(home.private, 'island.lock');
const logPath = join(home.logs, 'island.log');

/** The shell inherits the lock, so the pid in a file that is locked is the shell's. It is written once that is ready. */
function signalShell(signal: NodeJS.Signals) {
  const pid = Number(readIfPresent(lockPath)?.toString());
  if (!pid) return false;
  const lock = openLock(lockPath);
  if (lock === undefined) signalAll([pid], signal);
  else closeSync(lock);
  return lock === undefined;
}

export const closeIsland = () => signalShell('SIGTERM');

async function startShell({ command: [file = '', ...args], env }: Shell, lock: number) {
  const { url } = await call('view.open', { view: 'island' });
  const child = spawn(file, args, {
    detached: true,
    cwd: home.files,
    env: { ...inheritable(process.env), ...env, [SHELL_URL_VARIABLE]: url },
    stdio: ['ignore', 'pipe', openSync(logPath, 'w', 0o600), lock],
  });

  async function isReady() {
    if (child.stdout) for await (const line of createInterface(child.stdout)) if (line === SHELL_READY) return true;
    return false;
  }
  const outcomes = [isReady(), once(child, 'error').then(() => false), sleep(PATIENCE_MS, false, { ref: false })];
  if (!(await Promise.race(outcomes))) {
    child.kill();
    const cause = readIfPresent(logPath)?.toString().trim().split('\n').at(-1);
    throw new SkerryError(
      'UNAVAILABLE',
      `The island's window did not open: ${cause || 'it gave no reason'}. \`skerry open island\` shows it in a browser.`,
    );
  }
  writeFileSync(lockPath, `${child.pid}\n`);
  child.stdout?.destroy();
  child.unref();
}

/** `missing` says why there is no native window here. */
export async function openIsland(): Promise<{ outcome: 'opened' | 'toggled' } | { missing: string }> {
  const lock = openLock(lockPath);
  if (lock === undefined) {
    signalShell('SIGUSR2');
    return { outcome: 'toggled' };
  }
  writeFileSync(lockPath, '');
  const shell = findShell(home);
  if ('missing' in shell) return shell;
  await startShell(shell, lock);
  return { outcome: 'opened' };
}
