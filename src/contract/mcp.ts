/** Actions as MCP tools. The daemon serves this over HTTP, and the CLI over stdio. */
import { ProtocolError, ProtocolErrorCode, Server, type CallToolResult, type Tool } from '@modelcontextprotocol/server';
import { describe, withoutHints } from './describe.ts';
import { failureOf } from './errors.ts';
import { isActionName, type ActionName } from './registry.ts';

function toolOf(name: ActionName): Tool {
  const { summary, effect, input } = describe(name);
  return {
    name: name.replace('.', '_'),
    description: summary,
    inputSchema: withoutHints(input, ({ fill }) => fill === 'env') as Tool['inputSchema'],
    annotations: { readOnlyHint: effect === 'read' },
  };
}

const asText = (value: unknown): CallToolResult['content'] => [{ type: 'text', text: JSON.stringify(value) }];

export function createMcpServer(source: {
  version: string;
  list: () => Promise<ActionName[]> | ActionName[];
  call: (name: ActionName, input: unknown, signal: AbortSignal) => Promise<unknown>;
}) {
  const server = new Server({ name: 'skerry', version: source.version }, { capabilities: { tools: {} } });

  server.setRequestHandler('tools/list', async () => ({ tools: (await source.list()).map(toolOf) }));

  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const name = params.name.replace('_', '.');
    if (!isActionName(name))
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${params.name}.`);
    try {
      return { content: asText(await source.call(name, params.arguments ?? {}, context.mcpReq.signal)) };
    } catch (error) {
      return { isError: true, content: asText(failureOf(error)) };
    }
  });

  return server;
}
