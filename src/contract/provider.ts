import { z } from 'zod';
import { action, ANYONE } from './action.ts';
import { Profile } from './caller.ts';
import { env } from './fields.ts';

/** Each is also a command, such as `skerry claude`. */
export const BUILT_IN_PROVIDERS = { claude: 'Claude Code' };

export const ApiProtocol = z.enum(['anthropic', 'openai-chat', 'openai-responses', 'gemini']);
export type ApiProtocol = z.infer<typeof ApiProtocol>;

export const ProviderInfo = z.object({
  id: z.string(),
  name: z.string(),
  path: z.string().optional().describe('Absent when the CLI was not found'),
  install: z.string().describe('A command that installs it'),
  profiles: z.array(Profile).describe('The profiles it can be launched with'),
});
export type ProviderInfo = z.infer<typeof ProviderInfo>;

export const providerActions = {
  'provider.list': action({
    summary: 'List the agent CLIs that Skerry can run, and where each was found',
    effect: 'read',
    callers: ANYONE,
    input: { env },
    output: { providers: z.array(ProviderInfo) },
  }),
};
