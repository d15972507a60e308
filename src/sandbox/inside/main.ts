/** The first program in a sandbox. It starts the real one, and on Linux joins the sandbox's own loopback to the machine's. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync, writeFileSync } from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { messageOf } from '../../contract/errors.ts';
import { findProgram, foldersOnPath } from '../../platform/folders.ts';
import { listeningPorts } from '../../platform/listeners.ts';
import { exitCodeOf } from '../../platform/programs.ts';
import type { Inward, Outward, Start } from '../channel.ts';

/** The kernel announces no new listener. */
const POLL_MS = 1000;

/** Where the library's proxies listen. */
const PROXY_PORTS = [3128, 1080];

const send = (message: Outward, handle?: Server | Socket) =>
  new Promise((sent) => process.send?.(message, handle, {}, sent));

/** The other half accepts on it. */
async function openDoor(port: number) {
  const door = createServer().listen(port, '127.0.0.1');
  await once(door, 'listening');
  await send({ type: 'door', port }, door);
  door.close();
}

function watchListeners(ours: number[]) {
  let last = '';
  async function look() {
    const ports = (await listeningPorts()).filter((port) => !ours.includes(port));
    if (ports.join() !== last) void send({ type: 'listening', ports });
    last = ports.join();
  }
  setInterval(() => void look(), POLL_MS);
}

function connectTo(id: number, port: number) {
  const socket = connect({ port, host: 'localhost', autoSelectFamily: true }).pause();
  socket.on('connect', () => void send({ type: 'connected', id }, socket));
  socket.on('error', () => void send({ type: 'connected', id }));
}

async function start({ command, cwd, env, files, links, ports, toolPath, hasTerminal }: Start) {
  const launcher = [];
  for (const [path, target] of links) symlinkSync(target, path);
  for (const [path, data] of files) writeFileSync(path, data, { encoding: 'base64', mode: 0o600 });
  if (process.platform === 'linux') await Promise.all(ports.map(openDoor));
  if (process.platform === 'linux' && hasTerminal) {
    watchListeners([...ports, ...PROXY_PORTS]);
    // With the terminal as its own, it gets Ctrl+C, resizes and job control, and nothing outside does.
    launcher.push(findProgram('setsid', foldersOnPath(toolPath)) ?? 'setsid', '-c');
  }
  const [file = '', ...args] = [...launcher, ...command];
  const child = spawn(file, args, { cwd, env: { ...process.env, ...env }, stdio: 'inherit' });
  process.exit(await exitCodeOf(child));
}

// The program gets these too, and the sandbox lasts until it has ended.
for (const signal of ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM']) process.on(signal, () => undefined);

process.on('message', (message: Inward) => {
  if (message.type === 'connect') return connectTo(message.id, message.port);
  start(message).catch((error: unknown) => {
    console.error(`The sandbox could not start ${message.command[0]} in ${message.cwd}: ${messageOf(error)}`);
    process.exit(1);
  });
});
void send({ type: 'ready' });
