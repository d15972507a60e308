import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../src/client/call.ts';
import { httpCall } from '../../src/client/http.ts';
import { actions } from '../../src/contract/registry.ts';
import { homeAt, readSession } from '../../src/platform/home.ts';
import { isAlive, signalAll } from '../../src/platform/processes.ts';
import { ROOT, type Sandbox } from './sandbox.ts';

export const BUILT_CLI = [process.execPath, join(ROOT, 'dist/cli.cjs')];

export const callAt = (address) => httpCall(address, actions);

export async function run([file, ...args]: string[], options = {}) {
  const child = spawn(file, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}

async function kill(...pids: number[]) {
  signalAll(pids, 'SIGKILL');
  while (pids.some(isAlive)) await sleep(5);
}

/** The real, built Skerry in a sandbox. It is not started yet. */
export function skerryIn(sandbox: Sandbox, command = BUILT_CLI) {
  const session = () => readSession(homeAt(sandbox.home));
  const cli = (...args: string[]) => run([...command, ...args], { cwd: sandbox.project, env: sandbox.env });

  /** As the person, over the Unix socket. */
  const call: Call = (name, input, signal) => callAt({ socket: session().socket })(name, input, signal);

  /** Runs a command that must succeed, and returns its JSON reply. */
  async function json(...args: string[]) {
    const { code, stdout, stderr } = await cli(...args, '--json');
    if (code !== 0) throw new Error(`skerry ${args.join(' ')} exited with ${code}: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  return {
    ...sandbox,
    command,
    session,
    cli,
    json,
    call,
    /** With a bearer token, over loopback. */
    as: (token: string) => callAt({ url: session().url, token }),
    start: () => json('start'),
    read: async (id: string, lines?: number) => (await call('terminal.read', { id, lines })).text,

    /** Kills the daemon, and resolves when the next one answers. */
    async crash() {
      await kill((await call('daemon.status', {})).pid);
      await call('daemon.status', {});
    },

    /** As after a power cut: every process of Skerry's is gone, with no chance to save anything. */
    async powerOff() {
      const { pid, keeperPid } = await call('daemon.status', {});
      const { terminals } = await call('terminal.list', {});
      await kill(
        keeperPid,
        pid,
        ...terminals.filter(({ status }) => status === 'running').map((terminal) => terminal.pid),
      );
    },

    async dispose() {
      await cli('quit', '--yes');
      rmSync(sandbox.root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

export type Skerry = ReturnType<typeof skerryIn>;
