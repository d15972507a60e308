import { z } from 'zod';
import { action, ANYONE, PERSON } from './action.ts';
import { Profile } from './caller.ts';
import { env, folder, id } from './fields.ts';
import { LimitWindow } from './usage.ts';

/** Each is also a command, such as `skerry claude`. */
export const BUILT_IN_PROVIDERS = { claude: 'Claude Code' };

export const ApiProtocol = z.enum(['anthropic', 'openai-chat', 'openai-responses', 'gemini']);
export type ApiProtocol = z.infer<typeof ApiProtocol>;

export const ProviderInfo = z.object({
  id: z.string(),
  name: z.string(),
  path: z.string().optional().describe('Absent when the CLI was not found'),
  install: z.string().describe('A command that installs it'),
  face: z.enum(['terminal', 'chat']).describe('`chat` for a CLI that shows no interface of its own'),
  apiProtocols: z.array(ApiProtocol).describe('The kinds of endpoint it takes'),
  profiles: z.array(Profile).describe('The profiles it can be launched with'),
});
export type ProviderInfo = z.infer<typeof ProviderInfo>;

export const Conversation = z.object({ id: z.string(), title: z.string(), updatedAt: z.int() });
export type Conversation = z.infer<typeof Conversation>;

export const providerActions = {
  'provider.list': action({
    summary: 'List the agent CLIs that Skerry can run, and where each was found',
    effect: 'read',
    callers: ANYONE,
    input: { env },
    output: { providers: z.array(ProviderInfo) },
  }),
  'provider.limits': action({
    summary: "List each provider's usage limits, as its CLI last reported them",
    effect: 'read',
    callers: ANYONE,
    input: {},
    output: {
      limits: z.array(
        z.object({
          provider: z.string(),
          name: z.string(),
          windows: z.array(LimitWindow),
          reportedAt: z.int().optional(),
          staleAt: z.int().optional().describe('When the figures are old, or a window has reset'),
          stale: z.boolean().optional(),
          reason: z.string().optional().describe('Why there are no figures'),
        }),
      ),
    },
  }),
  'provider.conversations': action({
    summary: "List a folder's past conversations with one CLI, newest first",
    effect: 'read',
    callers: PERSON,
    input: { provider: id, cwd: folder, env },
    output: { conversations: z.array(Conversation) },
    positional: ['provider'],
  }),
};
