/** Opens an ACP session as the launch asks: new or continued, with Skerry's tools, in the profile's mode. */
import {
  PROTOCOL_VERSION,
  type AgentCapabilities,
  type ClientContext,
  type McpServer,
  type NewSessionResponse,
} from '@agentclientprotocol/sdk';
import type { Link } from '../link.ts';

/** The protocol does not name modes, so these are the ids that agents use for them. */
const PLAN_MODES = ['plan', 'read-only'];
const ASK_MODES = ['default', 'ask'];

const skerryServer = ({ mcp }: Link): McpServer => ({
  ...mcp,
  name: 'skerry',
  env: Object.entries(mcp.env).map(([name, value]) => ({ name, value })),
});

/** Hermes offers its models in the form that came before config options. */
type Opened = NewSessionResponse & { models?: { availableModels: { modelId: string }[] } | null };

async function start(agent: ClientContext, link: Link, can: AgentCapabilities): Promise<Opened> {
  const place = { cwd: process.cwd(), mcpServers: [skerryServer(link)] };
  const { conversation: sessionId } = link.launch;
  if (sessionId === undefined) return agent.request('session/new', place);
  if (can.loadSession) return { ...(await agent.request('session/load', { ...place, sessionId })), sessionId };
  if (can.sessionCapabilities?.resume)
    return { ...(await agent.request('session/resume', { ...place, sessionId })), sessionId };
  throw new Error('This agent cannot continue a conversation. Restart it instead.');
}

export async function openSession(agent: ClientContext, link: Link) {
  const { profile, model } = link.launch;
  const {
    protocolVersion,
    agentCapabilities = {},
    agentInfo,
  } = await agent.request('initialize', {
    protocolVersion: PROTOCOL_VERSION,
  });
  if (protocolVersion !== PROTOCOL_VERSION)
    throw new Error(
      `This agent speaks ACP ${protocolVersion}, and Skerry ACP ${PROTOCOL_VERSION}. Update the older one.`,
    );
  const { sessionId, modes, models, configOptions } = await start(agent, link, agentCapabilities);

  /** Sets the first wanted value that the agent offers, and returns whether there was one. */
  async function choose(category: string, wanted: string[]) {
    const option = configOptions?.find((each) => each.category === category);
    if (option?.type !== 'select') return false;
    const offered = option.options.flatMap((each) => ('group' in each ? each.options : [each]));
    const value = wanted.find((each) => offered.some((choice) => choice.value === each));
    if (value !== undefined && value !== option.currentValue)
      await agent.request('session/set_config_option', { sessionId, configId: option.id, value });
    return value !== undefined;
  }

  const wanted = profile === 'plan' ? PLAN_MODES : ASK_MODES;
  const modeId = wanted.find((each) => modes?.availableModes.some(({ id }) => id === each));
  if (modeId !== undefined && modeId !== modes?.currentModeId)
    await agent.request('session/set_mode', { sessionId, modeId });
  // An agent asks only about what it chooses to, so refusing its requests would not keep it from changing things.
  if (modeId === undefined && !(await choose('mode', wanted)) && profile === 'plan')
    throw new Error('This agent has no mode that only reads, so the plan profile cannot hold. Launch it with ask.');

  if (model !== undefined && !(await choose('model', [model]))) {
    if (!models?.availableModels.some(({ modelId }) => modelId === model))
      throw new Error(`This agent does not offer the model ${model}. Launch it without one.`);
    await agent.request('session/set_model', { sessionId, modelId: model });
  }
  return { sessionId, agentName: agentInfo?.name };
}
