import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { SkerryError } from '../contract/errors.ts';
import type { Program } from '../contract/keeper.ts';
import type { Log } from '../platform/log.ts';
import { exitCodeOf, type Listener, type Running } from './running.ts';

/** A descendant may hold the pipes open for ever, so after the exit they are read only this long. */
const LINGER_MS = 500;

/** A program that speaks a protocol on its standard input and output. Its standard error goes to the log. */
export function runOnPipes({ file, args, cwd, env }: Program, listener: Listener, log: Log): Running {
  const child = spawn(file, args, { cwd, env, detached: true });
  child.on('error', (error) => log.error(`${file} failed`, error));
  const { pid } = child;
  if (pid === undefined)
    throw new SkerryError('NOT_FOUND', `${file} could not be started in ${cwd}. Check both paths.`);

  let exited = false;
  // A program that has closed its input is no fault of ours; its exit is what gets reported.
  child.stdin.on('error', () => undefined);
  child.stdout.on('data', (bytes: Buffer) => listener.output(bytes));
  child.stderr.on('data', (bytes: Buffer) => log.info(`${file}: ${bytes.toString().trimEnd()}`));
  child.on('exit', () => {
    exited = true;
    child.stdout.resume();
    // By way of an immediate, so that even a keeper which was held up reads once more first.
    setTimeout(setImmediate, LINGER_MS, () => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy()));
  });
  child.on('close', (code, signal) => listener.exit(exitCodeOf(code ?? 0, signal ? constants.signals[signal] : 0)));

  return {
    pid,
    write: (bytes) => void child.stdin.write(bytes),
    unread: () => child.stdin.writableLength,
    resize: () => undefined,
    setPaused: (paused) => void child.stdout[paused && !exited ? 'pause' : 'resume'](),
  };
}
