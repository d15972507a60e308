import { PassThrough } from 'node:stream';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { manifest } from 'virtual:manifest';
import type { Call } from '../client/call.ts';
import type { Profile } from '../contract/caller.ts';
import { createMcpServer } from '../contract/mcp.ts';
import { TOOLS_LISTED } from '../contract/provider.ts';
import { isActionName } from '../contract/registry.ts';
import { FROM_MCP_HEADER } from '../contract/routes.ts';
import { callWith } from './daemon-address.ts';

const headers = { [FROM_MCP_HEADER]: 'true' };

/** Once the input has closed, calls under way may finish for this long. A wait is not left running for a host that has gone. */
const LAST_REPLIES_MS = 3000;

type Guest = { as?: string; profile?: Profile };

/** An outside host joins at its first call that finds the daemon. Inside Skerry, an agent already has its own token. */
function callerFor({ as: name, profile }: Guest): Call {
  const asSelf = callWith({ headers });
  if (name === undefined || process.env.SKERRY_TOKEN) return asSelf;
  let token: string | undefined;
  return async (action, input, signal) => {
    token ??= (await asSelf('link.join', { name, profile, cwd: process.cwd() })).token;
    return callWith({ headers, token })(action, input, signal);
  };
}

/** Each tool call is one call to the daemon, so a session here lasts through its restarts. */
export function serveMcp(guest: Guest) {
  const call = callerFor(guest);
  // The transport would drop the replies that are pending when its input ends.
  const requests = process.stdin.pipe(new PassThrough(), { end: false });
  process.stdin.once('end', () => setTimeout(() => requests.end(), LAST_REPLIES_MS).unref());

  const createServer = () =>
    createMcpServer({
      version: manifest.version,
      async list() {
        // For a CLI that announces nothing before its first prompt, this is the sign that it has started.
        // It is refused when the caller is no agent.
        await call('agent.signal', { payload: TOOLS_LISTED }).catch(() => undefined);
        return (await call('daemon.tools', {})).names.filter(isActionName);
      },
      call: (name, input, signal) => call(name, input as never, signal),
    });
  serveStdio(createServer, { transport: new StdioServerTransport(requests) });
}
