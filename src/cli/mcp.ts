import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { manifest } from 'virtual:manifest';
import { createMcpServer } from '../contract/mcp.ts';
import { isActionName } from '../contract/registry.ts';
import { call } from './daemon-address.ts';

/** Each tool call is one call to the daemon, so a session here lasts through its restarts. */
export function serveMcp() {
  serveStdio(() =>
    createMcpServer({
      version: manifest.version,
      list: async () => (await call('daemon.tools', {})).names.filter(isActionName),
      call: (name, input, signal) => call(name, input as never, signal),
    }),
  );
}
