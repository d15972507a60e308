/** A program on a PTY, by way of util-linux's `script`, since a native addon would fit only machines like the daemon's. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { SkerryError } from '../contract/errors.ts';
import type { Program } from '../contract/keeper.ts';
import { shellQuote } from '../contract/shell-quote.ts';
import type { Size } from '../contract/terminal.ts';
import { endFamily } from '../platform/ending.ts';
import { findProgram, foldersOnPath } from '../platform/folders.ts';
import { readIfPresent } from '../platform/home.ts';
import { runProgram } from '../platform/programs.ts';

type Listener = { output: (bytes: Buffer) => void; exit: (exitCode: number) => void };

export async function runOnTerminal(
  { file, args, cwd, env }: Program,
  first: Size,
  folder: string,
  listener: Listener,
) {
  const script = process.platform === 'linux' && findProgram('script', foldersOnPath(env.PATH));
  if (!script) throw new SkerryError('NOT_FOUND', 'It needs Linux with `script`, from util-linux. Install that there.');
  const [starter, ttyFile] = [join(folder, 'start'), join(folder, 'tty')];
  // `script` runs its command with $SHELL, which must be sh for that, and the person's own again for the CLI.
  const lines = [
    `tty > ${shellQuote(ttyFile)}`,
    `stty iutf8 rows ${first.rows} cols ${first.cols}`,
    env.SHELL ? `SHELL=${shellQuote(env.SHELL)}` : 'unset SHELL',
    `exec ${[file, ...args].map(shellQuote).join(' ')}`,
  ];
  writeFileSync(starter, lines.join('\n'));
  const child = spawn(script, ['-qefc', `. ${shellQuote(starter)}`, '/dev/null'], {
    cwd,
    env: { ...env, SHELL: '/bin/sh' },
  });
  await once(child, 'spawn');
  child.stdin.on('error', () => undefined);
  for (const stream of [child.stdout, child.stderr]) stream.on('data', listener.output);
  child.on('close', (code) => listener.exit(code ?? 1));
  const inOrder = pLimit(1);

  async function setSize({ cols, rows }: Size) {
    const tty = readIfPresent(ttyFile)?.toString().trim();
    if (tty) await runProgram(['stty', '-F', tty, 'rows', `${rows}`, 'cols', `${cols}`], { env });
  }

  return {
    write: (bytes: Buffer) => void child.stdin.write(bytes),
    resize: (size: Size) => void inOrder(setSize, size).catch(() => undefined),
    setPaused: (paused: boolean) => void child.stdout[paused ? 'pause' : 'resume'](),
    end: () => endFamily(({ parent }) => parent === child.pid && child.exitCode === null),
  };
}

export type Terminal = Awaited<ReturnType<typeof runOnTerminal>>;
