/** Running another program to its end. */
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { text } from 'node:stream/consumers';
import { SkerryError } from '../contract/errors.ts';
import type { Env } from './environment.ts';
import { findProgram, foldersOnPath } from './folders.ts';

export type RunOptions = {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Buffer;
  timeoutMs?: number;
  maxBytes?: number;
};

export function requireProgram(names: string[], { PATH }: Partial<Env>) {
  const file = names.map((name) => findProgram(name, foldersOnPath(PATH))).find(Boolean);
  if (file) return file;
  throw new SkerryError('NOT_FOUND', `${names.join(' or ')} was not found on PATH. Install it, then try again.`);
}

/** A failure is an exit code other than 0, and a rejection only if it cannot start. It is ended once its output passes `maxBytes`. */
export async function runProgram([file = '', ...args]: string[], options: RunOptions) {
  const { cwd, env, input, timeoutMs: timeout, maxBytes = Infinity } = options;
  const child = spawn(file, args, { cwd, env, timeout });
  const chunks: Buffer[] = [];
  let bytes = 0;
  child.stdout.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    if ((bytes += chunk.length) > maxBytes) child.kill();
  });
  // A program need not read all of its input.
  child.stdin.on('error', () => undefined).end(input);
  const [complaint, [code]] = await Promise.all([text(child.stderr), once(child, 'close') as Promise<[number | null]>]);
  return {
    code: code ?? -1,
    output: Buffer.concat(chunks),
    complaint: child.killed ? 'It took too long.' : complaint.trim(),
  };
}

/** As a shell would give it. */
export async function exitCodeOf(child: ChildProcess) {
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}
