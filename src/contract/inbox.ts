import { z } from 'zod';
import { action, ANYONE, PERSON } from './action.ts';
import { id } from './fields.ts';

export const Question = z.object({
  prompt: z.string(),
  options: z.array(z.object({ label: z.string(), description: z.string().optional() })),
  multiple: z.boolean(),
});
export type Question = z.infer<typeof Question>;

/** All that the person must see to decide. An answer is bound to exactly this. */
export const Subject = z.discriminatedUnion('type', [
  z.object({ type: z.literal('command'), command: z.string(), cwd: z.string() }),
  z.object({ type: z.literal('edit'), path: z.string(), diff: z.string().describe('Unified hunks') }),
  z.object({ type: z.literal('text'), lead: z.string().describe('Such as "Wants to use WebFetch"'), text: z.string() }),
  z.object({ type: z.literal('questions'), questions: z.array(Question) }),
]);
export type Subject = z.infer<typeof Subject>;

export const Item = z.object({
  id: z.string(),
  kind: z.enum(['approval', 'question', 'task', 'outcome']),
  agentId: z.string().optional(),
  asker: z.string().describe('The name of the agent or link that waits'),
  title: z.string(),
  subject: Subject,
  concern: z.string().optional().describe('Why the guard asks'),
  createdAt: z.int(),
});
export type Item = z.infer<typeof Item>;

export const inboxActions = {
  'inbox.list': action({
    summary: 'List what waits for the person',
    effect: 'read',
    callers: ANYONE,
    input: {},
    output: { items: z.array(Item) },
  }),
  'inbox.answer': action({
    summary: 'Answer an approval or a question',
    effect: 'change',
    callers: PERSON,
    input: {
      id,
      answer: z
        .union([z.string().trim().min(1).max(10_000), z.array(z.string().trim().min(1).max(10_000)).min(1).max(20)])
        .describe(
          "`allow`, `deny` or `always` (allow exactly this in its project from now on) for an approval; for questions, an option's label or your own words, one for each",
        ),
    },
    output: {},
    positional: ['id', 'answer'],
  }),
};
