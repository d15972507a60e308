import { spawn } from 'node:child_process';
import type { Duplex } from 'node:stream';
import { EXIT_DISK_FULL, EXIT_REFUSED, KEEPER_PROTOCOL } from '../contract/keeper.ts';
import { daemonCommand } from '../platform/installation.ts';
import type { Log } from '../platform/log.ts';
import type { Children } from './children.ts';
import type { Doors } from './doors.ts';
import { serveDaemon } from './requests.ts';

/** The pause before each further attempt. A daemon that ends early this many times in a row is not started again. */
const RETRY_DELAYS_MS = [0, 100, 500, 1000, 3000];

/** A daemon that served this long, or was stopped from outside while serving, did not end early. */
const STEADY_MS = 10_000;

const KEPT_STDERR_CHARS = 2000;

type Options = {
  doors: Doors;
  children: Children;
  log: Log;
  onReady(): void;
  onGiveUp(reason: string, isForNow: boolean): void;
  onQuit(): void;
};

/** Runs the daemon, and starts it again whenever it ends. */
export function superviseDaemon({ doors, children, log, ...listener }: Options) {
  let command = daemonCommand;
  let pid: number | undefined;
  let failures = 0;
  let stopped = false;
  let isNew = true;

  function start() {
    if (stopped) return;
    const run = { readyAt: Infinity, planned: false, reason: '', stderr: '' };
    const [node = '', ...args] = command;
    const daemon = spawn(node, args, { stdio: ['ignore', 'ignore', 'pipe', 'pipe', doors.port.fd, doors.socket.fd] });
    pid = daemon.pid;

    const send = serveDaemon(
      daemon.stdio[3] as Duplex,
      children,
      {
        ready() {
          isNew = false;
          run.readyAt = Date.now();
          listener.onReady();
        },
        refuse: ({ reason }) => void (run.reason = reason),
        restart(input) {
          run.planned = true;
          command = input.command ?? command;
        },
        quit: () => listener.onQuit(),
      },
      log,
    );
    send({ type: 'hello', protocol: KEEPER_PROTOCOL, port: doors.port.port, socket: doors.socket.path, isNew });

    daemon.stderr?.on('data', (bytes: Buffer) => {
      log.error(`The daemon wrote: ${bytes.toString().trimEnd()}`);
      run.stderr = (run.stderr + bytes.toString()).slice(-KEPT_STDERR_CHARS);
    });
    daemon.on('error', (error) => (run.reason = error.message));
    daemon.on('close', (code, signal) => {
      pid = undefined;
      for (const child of children.all()) child.unfollow();
      if (stopped) return;

      const servedMs = Date.now() - run.readyAt;
      const steady = run.planned || servedMs >= STEADY_MS || (servedMs >= 0 && (signal === 'SIGKILL' || code === 0));
      failures = steady ? 0 : failures + 1;
      if (!run.planned) log.error(`The daemon ended with ${signal ?? `code ${code}`}`);

      const delayMs = code === EXIT_REFUSED || code === EXIT_DISK_FULL ? undefined : RETRY_DELAYS_MS[failures];
      if (delayMs === undefined)
        listener.onGiveUp(
          run.reason || `It ended early ${failures} times. ${run.stderr}`.trim(),
          code === EXIT_DISK_FULL,
        );
      else setTimeout(start, delayMs);
    });
  }

  return {
    start() {
      failures = 0;
      start();
    },
    stop: () => void (stopped = true),
    pid: () => pid,
  };
}
