import { pathToFileURL } from 'node:url';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { MAX_WAIT_MS } from '../../../../contract/limits.ts';
import { BUILT_IN_PROVIDERS } from '../../../../contract/provider-names.ts';
import { installation } from '../../../../platform/installation.ts';
import type { Launch, Plan } from '../../provider.ts';
import { lasting, modelForEndpoint, option, refuseReserved } from '../arguments.ts';
import { bridgeEnv } from '../bridge.ts';
import { MCP_PROGRAM } from '../mcp.ts';

/** These would stop the prompts, leave our plugin out, or open a server that asks for no password. */
const RESERVED = /^--(?:auto|yolo|dangerously[\w-]*|pure|port|hostname|mdns)(?==|$)/;

/**
 * OpenCode allows nearly everything unless told otherwise. The names end in `**` so that they replace no rule of
 * the person's, and the plugin then puts those first in rank. `*_*` is the form of an MCP tool's name.
 */
const PERMISSIONS = { 'bash**': 'ask', 'edit**': 'ask', 'web**': 'ask', '*_**': 'ask', 'skerry_**': 'allow' };

const PACKAGES: Record<string, string> = {
  anthropic: '@ai-sdk/anthropic',
  'openai-chat': '@ai-sdk/openai-compatible',
  'openai-responses': '@ai-sdk/openai',
};

const section = z.record(z.string(), z.unknown()).optional();
/** One word stands for the same rule for every tool. */
const Permission = z.union([z.string().transform((rule) => ({ '*': rule })), section]).optional();
const OwnConfig = z
  .looseObject({ plugin: z.array(z.unknown()).optional(), permission: Permission, mcp: section, provider: section })
  .catch({});

function endpointFor({ protocol, baseUrl }: NonNullable<Launch['api']>, model: string) {
  const baseURL = protocol === 'anthropic' ? `${baseUrl.replace(/\/$/, '')}/v1` : baseUrl;
  return { npm: PACKAGES[protocol], options: { baseURL, apiKey: '{env:SKERRY_API_KEY}' }, models: { [model]: {} } };
}

export function plan(launch: Launch): Plan {
  const { profile, conversation, api, args, env } = launch;
  refuseReserved(BUILT_IN_PROVIDERS.opencode, args, RESERVED);

  const own = OwnConfig.parse(parse(env.OPENCODE_CONFIG_CONTENT ?? ''));
  const server = { type: 'local', command: [MCP_PROGRAM.command, ...MCP_PROGRAM.args], timeout: MAX_WAIT_MS };
  const model = api ? `skerry/${modelForEndpoint(BUILT_IN_PROVIDERS.opencode, launch)}` : launch.model;
  const config = {
    ...own,
    plugin: [...(own.plugin ?? []), pathToFileURL(installation.bridges.opencode).href],
    permission: { ...own.permission, ...PERMISSIONS },
    mcp: { ...own.mcp, skerry: server },
    ...(api && { provider: { ...own.provider, skerry: endpointFor(api, launch.model ?? '') } }),
    ...(model && { model }),
    // Seatbelt cannot give a run snapshots of its own, and the person's are git repositories, whose config runs programs.
    ...(launch.sandbox && process.platform !== 'linux' && { snapshot: false }),
    ...(profile === 'plan' && { default_agent: 'plan' }),
  };
  const store = lasting(launch, 'OPENCODE_DB');
  return {
    args: [...option('--session', conversation), ...args],
    env: { ...bridgeEnv(launch), ...store, OPENCODE_CONFIG_CONTENT: JSON.stringify(config), OPENCODE_PURE: 'false' },
    memo: store,
  };
}
