import { z } from 'zod';
import { action, ANYONE, PERSON } from './action.ts';
import { Profile } from './caller.ts';
import { argument, env, id } from './fields.ts';
import { MAX_LINE_CHARS } from './limits.ts';

export const Line = z.object({
  seq: z.int(),
  agentId: z.string().optional().describe("Whose chat it is in: the speaker's own, or else the lead's"),
  by: z.string().optional().describe('`person`, or an agent or link; absent when Skerry speaks'),
  name: z.string(),
  text: z.string(),
  at: z.int(),
});
export type Line = z.infer<typeof Line>;

export const chatActions = {
  'chat.say': action({
    summary: 'Tell the person something in the chat, without ending your turn',
    listed: true,
    effect: 'report',
    callers: ANYONE,
    input: { text: z.string().trim().min(1).max(MAX_LINE_CHARS) },
    output: {},
    positional: ['text'],
  }),
  'chat.list': action({
    summary: 'List the latest lines that agents and Skerry have said, oldest first',
    effect: 'read',
    callers: ANYONE,
    input: { limit: z.int().min(1).max(1000).default(50) },
    output: { lines: z.array(Line) },
  }),
  'lead.start': action({
    summary: 'Give the lead a task, starting or continuing it if needed',
    effect: 'change',
    callers: PERSON,
    input: {
      prompt: argument.trim().min(1).optional(),
      provider: id.optional().describe('Needed the first time: an id from provider.list'),
      profile: Profile.exclude(['unconfined']).optional().describe('For the first time; by default `ask`'),
      model: argument.min(1).optional().describe('For the first time'),
      env,
    },
    output: { id: z.string() },
    positional: ['prompt'],
  }),
  'lead.scan': action({
    summary: "For the lead: list the person's projects and tools, by the names of files alone. They are asked first",
    effect: 'change',
    callers: ANYONE,
    input: {},
    output: { view: z.string() },
  }),
  'lead.files': action({
    summary: "Say where the lead's duty, its primer and its folder are",
    effect: 'read',
    callers: PERSON,
    input: {},
    output: { duty: z.string(), primer: z.string(), folder: z.string() },
  }),
};
