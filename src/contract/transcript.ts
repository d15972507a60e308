import { z } from 'zod';
import { action, PERSON, read } from './action.ts';
import { SharedApp } from './app.ts';
import { id } from './fields.ts';
import { MAX_WAIT_MS } from './limits.ts';

/** One thing that happened in a conversation, in the same form for every provider. */
export const Happening = z.discriminatedUnion('type', [
  z.object({ type: z.literal('user'), text: z.string() }),
  z.object({ type: z.literal('assistant'), text: z.string().describe('Markdown'), app: SharedApp.optional() }),
  z.object({
    type: z.literal('tool'),
    callId: z.string(),
    name: z.string(),
    summary: z.string().describe('One line, such as the command or the file'),
    text: z.string().describe('Its whole input'),
    diff: z.string().optional().describe('For an edit: unified hunks'),
  }),
  z.object({ type: z.literal('result'), callId: z.string(), text: z.string(), failed: z.boolean() }),
  z.object({
    type: z.literal('notice'),
    text: z.string().describe('Such as an interruption or an error'),
    failed: z.boolean(),
    step: z.literal(true).optional().describe("The narrator's words for the tool calls before it"),
  }),
]);
export type Happening = z.infer<typeof Happening>;

export const Entry = z.intersection(z.object({ id: z.string() }), Happening);
export type Entry = z.infer<typeof Entry>;

const cursor = z.string().max(100);

export const transcriptActions = {
  'agent.transcript': action({
    ...read,
    summary: "Read an agent's conversation: its end, an earlier page, or what is new",
    input: {
      id,
      limit: z.int().min(1).max(1000).default(50).describe('About how many entries'),
      before: cursor.optional().describe('From a reply: the page before that one'),
      after: cursor.optional().describe('From a reply: what has been added since'),
      timeoutMs: z
        .int()
        .min(0)
        .max(MAX_WAIT_MS)
        .default(0)
        .describe('With `after`, how long to wait for something new'),
    },
    output: {
      entries: z.array(Entry),
      before: z.string().optional().describe('Absent at the beginning of the conversation, and in a reply to `after`'),
      after: z.string(),
      restarted: z
        .boolean()
        .optional()
        .describe('The cursor was from another conversation; this is the end of the present one'),
    },
    positional: ['id'],
  }),
  'agent.search': action({
    ...read,
    summary: "Find text in agents' conversations, newest first",
    input: {
      query: z.string().min(1).max(1000).describe('Plain text, in any case'),
      id: id.optional().describe('Search only this agent'),
      limit: z.int().min(1).max(1000).default(100),
    },
    output: {
      matches: z.array(z.object({ id: z.string(), entryId: z.string(), type: z.string(), text: z.string() })),
      more: z.boolean().describe('The limit cut the list'),
    },
    positional: ['query'],
  }),
  'agent.export': action({
    summary: "Give an agent's whole conversation as Markdown",
    effect: 'read',
    callers: PERSON,
    input: { id },
    output: { text: z.string() },
    positional: ['id'],
  }),
};
