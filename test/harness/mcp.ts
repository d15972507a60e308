/** The official MCP client, connected as a host would be. */
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

export const overHttp = ({ url, token }) =>
  new StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
    requestInit: { headers: { authorization: `Bearer ${token}` } },
  });

export const overStdio = ({ command: [command, ...args], env }) =>
  new StdioClientTransport({ command, args: [...args, 'mcp'], env });

/** With a handshake, and without one. */
export const ERAS = ['legacy', { pin: '2026-07-28' }];

export async function connectMcp(transport, { capabilities = {}, era = ERAS[0] } = {}) {
  const client = new Client({ name: 'host', version: '1' }, { capabilities, versionNegotiation: { mode: era } });
  await client.connect(transport);
  return client;
}

/** Calls a tool that must succeed, and gives its text. */
export async function useTool(client: Client, name: string, input = {}) {
  const { content, isError } = await client.callTool({ name, arguments: input });
  const text = content.flatMap((part) => part.text ?? []).join('\n');
  if (isError) throw new Error(`${name}: ${text}`);
  return text;
}
