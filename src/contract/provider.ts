import { z } from 'zod';
import { action, ANYONE, PERSON } from './action.ts';
import { Profile } from './caller.ts';
import { argument, env, folder, id } from './fields.ts';
import { BUILT_IN_PROVIDERS } from './provider-names.ts';
import { LimitWindow } from './usage.ts';

/** An agent CLI that the person adds. */
export const OwnCli = z.strictObject({
  name: z.string().trim().min(1).max(60).optional(),
  command: argument.min(1).describe("A program's name, or its absolute path"),
  args: z.array(argument).max(200).optional(),
  acp: z.boolean().optional().describe('Whether it speaks the Agent Client Protocol on its standard input and output'),
});
export type OwnCli = z.infer<typeof OwnCli>;

export const OwnClis = z
  .record(z.string(), OwnCli)
  .refine(
    (clis) =>
      Object.keys(clis).every((key) => /^[a-z][a-z\d-]{0,39}$/.test(key) && !Object.hasOwn(BUILT_IN_PROVIDERS, key)),
    'expected ids of lower-case letters, digits and dashes that no built-in provider has',
  );

/** The payload of the signal that an agent's driver gets when the agent lists Skerry's MCP tools. */
export const TOOLS_LISTED = 'tools listed';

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
