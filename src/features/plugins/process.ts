/** One run of a service: its process, and JSON-RPC with it. One that floods, or breaks the protocol, is ended. */
import { spawn } from 'node:child_process';
import { JSONRPCClient, JSONRPCErrorException, JSONRPCServer, JSONRPCServerAndClient } from 'json-rpc-2.0';
import { failureOf } from '../../contract/errors.ts';
import { MAX_PLUGIN_CALLS_A_SECOND, MAX_PLUGIN_MESSAGE_CHARS } from '../../contract/limits.ts';
import { perSecond } from '../../kernel/rate.ts';
import { signalAll } from '../../platform/processes.ts';
import type { serviceCommand } from './confinement.ts';

/** In a second. Replies do not count, since the daemon asked for them. */
const FLOOD = { calls: 5 * MAX_PLUGIN_CALLS_A_SECOND, chars: 8 * MAX_PLUGIN_MESSAGE_CHARS };

/** JSON-RPC leaves codes outside its own range to applications. Ours is in the error's data. */
const REFUSED = 1;

type Listener = {
  call(action: string, input: unknown, signal: AbortSignal): Promise<unknown>;
  log(text: string): void;
  end(reason: string): void;
};

export function startProcess(
  { command: [file = '', ...args], cwd, env }: ReturnType<typeof serviceCommand>,
  listener: Listener,
) {
  // In a group of its own, so that it can be ended with all that it starts.
  const child = spawn(file, args, { cwd, env, detached: true });
  const life = new AbortController();
  const client = new JSONRPCClient((message) => void child.stdin.write(`${JSON.stringify(message)}\n`));
  const rpc = new JSONRPCServerAndClient(new JSONRPCServer({ errorListener: () => undefined }), client, {
    errorListener: () => undefined,
  });
  const isWithinRate = { calls: perSecond(FLOOD.calls), chars: perSecond(FLOOD.chars) };
  let partial = '';

  function end(reason: string) {
    if (life.signal.aborted) return;
    life.abort();
    if (child.pid) signalAll([-child.pid], 'SIGKILL');
    rpc.rejectAllPendingRequests(`its service ${reason}`);
    listener.end(reason);
  }

  function count(kind: 'calls' | 'chars', amount: number) {
    if (!isWithinRate[kind](amount)) end('flooded Skerry');
    return !life.signal.aborted;
  }

  async function receive(line: string) {
    try {
      const message = JSON.parse(line) as object;
      const isReply = 'result' in message || 'error' in message;
      if (isReply || count('calls', 1)) await rpc.receiveAndSend(message);
    } catch {
      end('wrote something other than JSON-RPC to standard output');
    }
  }

  rpc.addMethod('call', ({ action, input }: { action: unknown; input: unknown }) =>
    listener.call(String(action), input, life.signal).catch((error: unknown) => {
      throw new JSONRPCErrorException(failureOf(error).message, REFUSED, failureOf(error));
    }),
  );
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    const lines = (partial + text).split('\n');
    if (lines.some(({ length }) => length > MAX_PLUGIN_MESSAGE_CHARS)) end('sent a message of over 1 MiB');
    partial = lines.pop() ?? '';
    if (count('chars', text.length)) for (const line of lines) if (!life.signal.aborted) void receive(line);
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => count('chars', text.length) && listener.log(text));
  child.stdin.on('error', () => undefined);
  child.on('error', ({ message }) => end(`could not start (${message})`));
  child.on('exit', (code, signal) => end(`exited with ${code ?? signal}`));

  return {
    pid: child.pid,
    end,
    request: async (method: 'ping' | 'run', params: object, timeoutMs: number): Promise<unknown> =>
      client
        .timeout(timeoutMs, (id) => ({
          jsonrpc: '2.0',
          id,
          error: { code: REFUSED, message: `its service did not answer within ${timeoutMs / 1000} s` },
        }))
        .request(method, params),
  };
}

export type Process = ReturnType<typeof startProcess>;
