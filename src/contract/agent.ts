import { z } from 'zod';
import { action, ANYONE, change } from './action.ts';
import { Profile } from './caller.ts';
import { Environment, EnvironmentChoice, Keep } from './environment.ts';
import { argument, env, folder, id, timeoutMs, title } from './fields.ts';
import { PluginChoices } from './plugin.ts';
import { Usage } from './usage.ts';

export const AgentStatus = z.enum(['starting', 'idle', 'working', 'needs-you', 'limited', 'done', 'failed', 'unknown']);
export type AgentStatus = z.infer<typeof AgentStatus>;

export const Agent = z.object({
  id: z.string(),
  provider: z.string(),
  face: z.enum(['terminal', 'chat']).describe('What its card shows at first'),
  title: z.string(),
  status: AgentStatus,
  detail: z.string().optional().describe('The current step, what it waits for, or why it failed'),
  running: z.boolean().describe('Whether its process lives'),
  terminalId: z.string(),
  cwd: z.string(),
  profile: Profile,
  sandbox: z.string().optional().describe('If it runs in a sandbox: the project that it may write to'),
  gate: z.enum(['all', 'asked', 'none']).describe('Which of its tool calls the guard sees'),
  environment: Environment.optional().describe('Absent for a plain folder on this machine'),
  model: z.string().optional(),
  endpoint: z.string().optional(),
  usage: Usage.optional(),
  resetsAt: z.int().optional().describe('When `limited`: when the limit resets, if the CLI said'),
  snoozed: z.boolean().optional().describe('It will be told to continue at `resetsAt`'),
  owner: z.string().describe('`person`, or the agent or link that launched it'),
  lead: z.literal(true).optional().describe('It is the lead'),
  queued: z.int().describe('Messages that wait to be delivered'),
  createdAt: z.int(),
});
export type Agent = z.infer<typeof Agent>;

/** It becomes an argument of the CLI, so it must not look like a flag. */
const conversationId = z.string().regex(/^\w[\w.:-]{0,199}$/, "is not a conversation's id");

const personOnly = (description: string) => ({
  unlisted: 'everywhere',
  description: `${description}; the person only`,
});

export const agentActions = {
  'agent.launch': action({
    ...change,
    summary: 'Start an agent CLI in a terminal of its own',
    listed: true,
    input: {
      provider: id.describe('An id from provider.list'),
      cwd: folder.describe('The project folder'),
      prompt: argument.trim().min(1).optional(),
      profile: Profile.optional().describe('By default the one last used in that folder, at first `ask`'),
      confirm: z.boolean().optional().meta(personOnly('For `unconfined`: you accept that it acts as you, unasked')),
      model: argument.min(1).optional(),
      title: title.optional(),
      args: z.array(argument).max(200).optional().meta(personOnly('More arguments for the CLI')),
      endpoint: id.optional().meta(personOnly('A name from endpoint.list')),
      plugins: PluginChoices.optional().meta(
        personOnly('For each plugin whose launch options to use, the values of its form'),
      ),
      conversation: conversationId.optional().meta(personOnly('An id from provider.conversations, to continue it')),
      environment: EnvironmentChoice.optional().meta({
        type: 'object',
        brief: true,
        description: 'Where it runs, such as {"kind":"worktree"}',
      }),
      env,
    },
    output: { id: z.string(), terminalId: z.string(), cwd: z.string() },
    positional: ['provider', 'prompt'],
  }),
  'agent.list': action({
    summary: 'List the agents with their status',
    listed: true,
    effect: 'read',
    callers: ANYONE,
    input: {},
    output: { agents: z.array(Agent) },
  }),
  'agent.wait': action({
    summary: "Wait until the latest prompt's turn has ended, or the agent needs the person",
    listed: true,
    effect: 'read',
    callers: ANYONE,
    input: { id, timeoutMs },
    output: { status: AgentStatus, detail: z.string().optional(), timedOut: z.boolean() },
    positional: ['id'],
  }),
  'agent.result': action({
    summary: "Read an agent's last reply",
    listed: true,
    effect: 'read',
    callers: ANYONE,
    input: { id },
    output: { text: z.string() },
    positional: ['id'],
  }),
  'agent.interrupt': action({
    ...change,
    summary: "Stop an agent's turn",
    input: { id },
    positional: ['id'],
  }),
  'agent.snooze': action({
    ...change,
    summary: 'Have an agent that a usage limit stopped continue when the limit resets',
    input: { id, off: z.boolean().optional().describe('Take that back') },
    positional: ['id'],
  }),
  'agent.resume': action({
    ...change,
    summary: 'Start an agent that has ended again, continuing its conversation',
    input: { id, fresh: z.boolean().optional().describe('Begin a new conversation instead'), env },
    positional: ['id'],
  }),
  'agent.rename': action({
    ...change,
    summary: 'Rename an agent',
    input: { id, title },
    positional: ['id', 'title'],
  }),
  'agent.close': action({
    ...change,
    summary: 'End an agent; its card and history stay',
    listed: true,
    input: { id },
    positional: ['id'],
  }),
  'agent.remove': action({
    ...change,
    summary: 'End an agent, and delete its card and history',
    input: { id, keep: Keep.optional() },
    positional: ['id'],
  }),
  'agent.signal': action({
    summary: "Take a hook's payload from the calling agent's CLI, and answer it",
    effect: 'report',
    callers: ['agent'],
    internal: true,
    input: {
      payload: z.unknown(),
      key: id.optional().describe('The same on every attempt to deliver one signal'),
    },
    output: { reply: z.unknown() },
  }),
};
