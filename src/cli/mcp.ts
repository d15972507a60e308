import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { manifest } from 'virtual:manifest';
import { createMcpServer } from '../contract/mcp.ts';
import { TOOLS_LISTED } from '../contract/provider.ts';
import { isActionName } from '../contract/registry.ts';
import { FROM_MCP_HEADER } from '../contract/routes.ts';
import { callWith } from './daemon-address.ts';

const call = callWith({ [FROM_MCP_HEADER]: 'true' });

/** Each tool call is one call to the daemon, so a session here lasts through its restarts. */
export function serveMcp() {
  serveStdio(() =>
    createMcpServer({
      version: manifest.version,
      async list() {
        // For a CLI that announces nothing before its first prompt, this is the sign that it has started.
        // It is refused when the caller is no agent.
        await call('agent.signal', { payload: TOOLS_LISTED }).catch(() => undefined);
        return (await call('daemon.tools', {})).names.filter(isActionName);
      },
      call: (name, input, signal) => call(name, input as never, signal),
    }),
  );
}
