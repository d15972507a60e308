/**
 * The outpost: Skerry's part on another machine, for one run of one agent. `serve` is the process that lasts. `begin`
 * and `join` are what a connection runs: they pipe it to that process, which `begin` starts if need be.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { GREETING, OUTPOST_HOME } from '../contract/environment-link.ts';
import { messageOf } from '../contract/errors.ts';
import { createHome, homeAt } from '../platform/home.ts';
import { tryConnect } from '../platform/patience.ts';

const [role, id = '', run = ''] = process.argv.slice(2);
const home = homeAt(join(homedir(), OUTPOST_HOME));

/** A socket is named `AGENT.RUN.PID`. */
const socketsOf = (start: string) =>
  readdirSync(home.private).flatMap((name) => (name.startsWith(start) ? join(home.private, name) : []));

async function knock(path = socketsOf(`${id}.${run}.`)[0]) {
  if (path === undefined) return undefined;
  return (await tryConnect(path))?.on('error', () => undefined);
}

/** One whose tether was killed runs on, and two CLIs must not write one conversation. */
async function endEarlierRuns() {
  for (const path of socketsOf(`${id}.`)) {
    const socket = await knock(path);
    if (socket) {
      process.kill(Number(path.split('.').at(-1)), 'SIGTERM');
      await new Promise((closed) => socket.resume().on('close', closed));
    }
    rmSync(path, { force: true });
  }
}

async function begin() {
  await endEarlierRuns();
  const args = [import.meta.filename, 'serve', id, run];
  const child = spawn(process.execPath, args, { detached: true, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  await once(child, 'disconnect');
  const socket = await knock();
  if (socket) return socket;
  throw new Error(`Skerry's outpost could not listen in ${home.private}.`);
}

async function pipe() {
  createHome(home);
  const socket = (await knock()) ?? (role === 'begin' ? await begin() : undefined);
  process.stdout.write(socket ? GREETING.ready : GREETING.gone);
  if (!socket) return;
  process.stdin.pipe(socket).pipe(process.stdout);
  socket.on('close', () => process.stdout.write('', () => process.exit(0)));
}

(role === 'serve' ? import('./serve.ts').then(({ serve }) => serve(home, id, run)) : pipe()).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exit(1);
});
