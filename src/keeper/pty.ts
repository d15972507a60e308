/**
 * A program on a PTY. This uses node-pty's native half alone, at a pinned version: its JavaScript half
 * drops output that is unread when the program exits, and spins while the program is not reading.
 */
import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { SocketConstructorOpts } from 'node:net';
import { dirname, join } from 'node:path';
import { ReadStream } from 'node:tty';
import { hasCode } from '../contract/errors.ts';
import type { Program } from '../contract/keeper.ts';
import type { Size } from '../contract/terminal.ts';
import { keepToOurselves } from '../platform/libc.ts';
import { exitCodeOf, type Listener, type Running } from './running.ts';

type Native = {
  fork(
    ...args: [
      file: string,
      args: string[],
      env: string[],
      cwd: string,
      cols: number,
      rows: number,
      uid: number,
      gid: number,
      utf8: boolean,
      helperPath: string,
      onExit: (code: number, signal: number) => void,
    ]
  ): { fd: number; pid: number; pty: string };
  resize(fd: number, cols: number, rows: number, pixelWidth: number, pixelHeight: number): void;
};

const load = createRequire(import.meta.filename);
const { native } = load('@lydell/node-pty') as { native: Native };

/** Only macOS starts programs through this helper. */
const target = `${process.platform}-${process.arch}`;
const platformEntry = createRequire(load.resolve('@lydell/node-pty')).resolve(`@lydell/node-pty-${target}`);
const helperPath = join(dirname(platformEntry), '..', 'prebuilds', target, 'spawn-helper');

/** Reads are handled one at a time, so every PTY can use the same buffer. */
const readBuffer = Buffer.allocUnsafeSlow(64 * 1024);

/** Far more than a PTY buffers; the bound stops a background job from holding the exit up. */
const MAX_DRAIN_BYTES = 1024 * 1024;

const MAX_RETRY_MS = 50;

/** The PTY is not blocking, and Node cannot wait for it to take more, so a full one is retried with back-off. */
function createInput(fd: number) {
  const queue: Buffer[] = [];
  let unread = 0;
  let retry: NodeJS.Timeout | undefined;

  function flush(delayMs: number) {
    retry = undefined;
    for (let next = queue[0]; next; next = queue[0]) {
      try {
        const written = writeSync(fd, next);
        unread -= written;
        delayMs = 1;
        if (written === next.length) queue.shift();
        else queue[0] = next.subarray(written);
      } catch (error) {
        if (hasCode(error, 'EAGAIN')) retry = setTimeout(flush, delayMs, Math.min(delayMs * 2, MAX_RETRY_MS));
        else discard();
        return;
      }
    }
  }

  function discard() {
    clearTimeout(retry);
    queue.length = unread = 0;
  }

  function write(bytes: Buffer) {
    queue.push(bytes);
    unread += bytes.length;
    if (!retry) flush(1);
  }

  return { write, discard, unread: () => unread };
}

function drain(fd: number, listener: Listener) {
  try {
    for (let drained = 0, count = 1; count > 0 && drained < MAX_DRAIN_BYTES; drained += count) {
      count = readSync(fd, readBuffer);
      listener.output(readBuffer.subarray(0, count));
    }
  } catch (error) {
    if (!hasCode(error, 'EAGAIN', 'EIO')) throw error;
  }
}

export function runOnPty({ file, args, cwd, env }: Program, { cols, rows }: Size, listener: Listener): Running {
  const pairs = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const { fd, pid, pty } = native.fork(file, args, pairs, cwd, cols, rows, -1, -1, true, helperPath, (code, signal) => {
    input.discard();
    if (!master.destroyed) drain(fd, listener);
    master.destroy();
    closeSync(slave);
    listener.exit(exitCodeOf(code, signal));
  });

  // Whoever holds the master can type into the terminal, and keeps its program alive after our death.
  keepToOurselves(fd);
  // With the slave held open, the master never hangs up on output that has not been read.
  const slave = openSync(pty, constants.O_RDWR | constants.O_NOCTTY);
  const input = createInput(fd);
  const callback = (count: number) => {
    listener.output(readBuffer.subarray(0, count));
    return true;
  };
  const master = new ReadStream(fd, { onread: { buffer: readBuffer, callback } } as SocketConstructorOpts);
  master.on('error', input.discard).resume();

  // A program can hang its own terminal up. The descriptor is then closed, and may soon be another's.
  return {
    pid,
    write: (bytes) => (master.destroyed ? undefined : input.write(bytes)),
    unread: input.unread,
    resize: (size) => (master.destroyed ? undefined : native.resize(fd, size.cols, size.rows, 0, 0)),
    setPaused: (paused) => void master[paused ? 'pause' : 'resume'](),
  };
}
