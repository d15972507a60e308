/** Calls from Node. This uses `node:http`, because touching `fetch` would double the CLI's start-up time. */
import { request, type Agent } from 'node:http';
import type { Policy } from '../contract/action.ts';
import { hasCode, SkerryError, type Failure } from '../contract/errors.ts';
import { routes } from '../contract/routes.ts';
import type { Call } from './call.ts';

export type Address = ({ socket: string } | { url: string }) & { token?: string; headers?: Record<string, string> };

type Options = { headers?: Record<string, string>; signal?: AbortSignal; agent?: Agent; once?: boolean };

/** Enough for a daemon that is killed again and again; each attempt waits at the keeper's door, not here. */
const MAX_ATTEMPTS = 50;

export const notRunning = () => new SkerryError('UNAVAILABLE', 'Skerry is not running. Start it with `skerry start`.');

function attempt(address: Address, path: string, body: string | Buffer, { headers, signal, agent }: Options) {
  const authorization = address.token === undefined ? {} : { authorization: `Bearer ${address.token}` };
  const options = {
    method: 'POST',
    signal,
    agent: agent ?? false,
    headers: { 'content-type': 'application/json', ...authorization, ...address.headers, ...headers },
  };
  return new Promise<{ ok: boolean; text: string }>((resolve, reject) => {
    const outgoing =
      'socket' in address
        ? request({ ...options, socketPath: address.socket, path })
        : request(address.url + path, options);
    outgoing.on('error', reject).on('response', (response) => {
      let text = '';
      response.setEncoding('utf8').on('error', reject);
      response
        .on('data', (chunk: string) => (text += chunk))
        .on('end', () => resolve({ ok: response.statusCode === 200, text }));
    });
    outgoing.end(body);
  });
}

/** A request that a restart of the daemon cuts off is sent again, unless `once` says that this is not safe. */
export async function post(
  address: Address,
  path: string,
  body: () => string | Buffer,
  options: Options = {},
): Promise<unknown> {
  for (let attempts = 1; ; attempts++) {
    try {
      const { ok, text } = await attempt(address, path, body(), options);
      const reply: unknown = JSON.parse(text);
      if (ok) return reply;
      throw SkerryError.from(reply as Failure);
    } catch (error) {
      if (hasCode(error, 'ENOENT', 'ECONNREFUSED')) throw notRunning();
      if (error instanceof SyntaxError)
        throw new SkerryError('UNAVAILABLE', 'Something other than Skerry answered. Check SKERRY_URL.');
      if (!hasCode(error, 'ECONNRESET', 'EPIPE') || attempts === MAX_ATTEMPTS) throw error;
      if (options.once)
        throw new SkerryError('OUTCOME_UNKNOWN', 'The daemon stopped during this call. Check whether it took effect.');
    }
  }
}

type Repeatability = Pick<Policy, 'effect' | 'routine'>;

/**
 * A change gets a `requestId`, which makes it safe to repeat. Keys and gestures do not, since they are not journaled.
 * A wait that is repeated gets only the time it had left.
 */
export function httpCall(address: Address, policies: Partial<Record<string, Repeatability>> = {}, agent?: Agent): Call {
  return (name, input, signal) => {
    const startedAt = Date.now();
    const { effect = 'read', routine } = policies[name] ?? {};
    const requestId =
      effect === 'read' || routine ? undefined : `${startedAt}-${process.pid}-${Math.random()}${Math.random()}`;
    const once = routine && input.requestId === undefined;
    const { timeoutMs } = input as { timeoutMs?: unknown };
    const timeLeft = () =>
      typeof timeoutMs === 'number' && timeoutMs > 0
        ? { timeoutMs: Math.max(0, startedAt + timeoutMs - Date.now()) }
        : {};
    return post(address, routes.action(name), () => JSON.stringify({ requestId, ...input, ...timeLeft() }), {
      signal,
      agent,
      once,
    }) as Promise<never>;
  };
}
