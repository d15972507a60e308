/** The MCP server. The daemon serves it over HTTP, and the CLI over stdio. */
import {
  CLIENT_CAPABILITIES_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ClientCapabilities,
  type Tool,
} from '@modelcontextprotocol/server';
import { failureOf, SkerryError } from './errors.ts';
import { actions, isActionName, type ActionName } from './registry.ts';
import { canEmbed, SCREEN_CALLS, SCREEN_TOOLS, SCREEN_VIEW, SCREEN_VIEW_CONTENT } from './screen-view.ts';
import { ANY_ACTION, contentOf, toolOf } from './tools.ts';

/** Whoever's credential a host has, it is its model that calls a tool. */
const NEVER_A_TOOL: ActionName = 'control.resume';

type Envelope = { [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities };

const invalid = (message: string) => new ProtocolError(ProtocolErrorCode.InvalidParams, message);

export function createMcpServer(source: {
  version: string;
  list: () => Promise<ActionName[]> | ActionName[];
  call: (name: ActionName, input: unknown, signal: AbortSignal) => Promise<unknown>;
}) {
  const server = new Server(
    { name: 'skerry', version: source.version },
    { capabilities: { tools: {}, resources: {} } },
  );

  server.setRequestHandler('tools/list', async (_, { mcpReq: { signal, envelope } }) => {
    const names = (await source.list()).filter((name) => name !== NEVER_A_TOOL);
    // Since the revision 2026-07-28 there is no handshake, and each request says what its client can do.
    const declared = (envelope as Envelope | undefined)?.[CLIENT_CAPABILITIES_META_KEY];
    const embedded = canEmbed(declared ?? server.getClientCapabilities() ?? {}) ? SCREEN_TOOLS : [];
    const { tools: added } = (await source.call('plugin.tools', {}, signal)) as { tools: Tool[] };
    return { tools: [...names.map(toolOf), ...embedded, ...added, ANY_ACTION] };
  });

  server.setRequestHandler('resources/list', () => ({ resources: [] }));
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
  server.setRequestHandler('resources/read', ({ params: { uri } }) => {
    if (uri !== SCREEN_VIEW.uri) throw invalid(`There is no resource ${uri}.`);
    return { contents: [SCREEN_VIEW_CONTENT] };
  });

  server.setRequestHandler('tools/call', async ({ params }, { mcpReq: { signal } }) => {
    const [ofView, added] = SCREEN_CALLS.get(params.name) ?? [];
    const isAny = params.name === ANY_ACTION.name;
    const tool = isAny ? String(params.arguments?.name) : params.name;
    const isPlugins = tool.includes('__');
    const name = ofView ?? (isPlugins ? 'plugin.call' : tool.replace('_', '.'));
    if (!isAny && !isActionName(name)) throw invalid(`There is no tool ${tool}.`);
    try {
      // A host may keep a protocol error from its model, which can mend this one.
      if (!isActionName(name) || (isAny && actions[name].internal))
        throw new SkerryError('NOT_FOUND', `There is no action ${tool}. workspace_guide lists them.`);
      if (name === NEVER_A_TOOL)
        throw new SkerryError('FORBIDDEN', 'Only the person may lift Stop all, from a view or their own terminal.');
      const input = isAny ? params.arguments?.input : { ...params.arguments, ...added };
      const reply = await source.call(name, isPlugins ? { name: tool, args: input } : (input ?? {}), signal);
      if (!ofView) return { content: contentOf(reply) };
      const structuredContent = reply as { summary?: string };
      return { content: [{ type: 'text', text: structuredContent.summary ?? 'Done.' }], structuredContent };
    } catch (error) {
      return { isError: true, content: contentOf(failureOf(error)) };
    }
  });

  return server;
}
