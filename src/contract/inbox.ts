import { z } from 'zod';
import { action, ANYONE, PERSON } from './action.ts';
import { id } from './fields.ts';
import { MAX_OPTION_PICTURE_CHARS, MAX_OPTIONS } from './limits.ts';

const Layout = z.enum(['confirm', 'choice', 'grid']);

export const Task = z.enum(['signin', 'approve', 'choose', 'info']);
export type Task = z.infer<typeof Task>;

export const Question = z.object({
  prompt: z.string(),
  options: z.array(z.object({ label: z.string(), description: z.string().optional(), picture: z.string().optional() })),
  multiple: z.boolean(),
  detail: z.string().optional(),
  layout: Layout.optional().describe('For a decision card, where one click on an option answers'),
});
export type Question = z.infer<typeof Question>;

/** All that the person must see to decide. An answer is bound to exactly this. */
export const Subject = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('command'),
    command: z.string(),
    cwd: z.string(),
    desktop: z.string().optional().describe('The title of the desktop that it would run in'),
  }),
  z.object({ type: z.literal('edit'), path: z.string(), diff: z.string().describe('Unified hunks') }),
  z.object({ type: z.literal('text'), lead: z.string().describe('Such as "Wants to use WebFetch"'), text: z.string() }),
  z.object({ type: z.literal('questions'), questions: z.array(Question) }),
]);
export type Subject = z.infer<typeof Subject>;

export const Item = z.object({
  id: z.string(),
  kind: z.enum(['approval', 'question', 'task', 'outcome']),
  task: Task.optional().describe('For a task from inbox.request'),
  agentId: z.string().optional(),
  askerId: z.string().describe('Of the agent, link, run, tab or desktop that waits'),
  asker: z.string().describe('The name of the agent or link that waits'),
  title: z.string(),
  subject: Subject,
  concern: z.string().optional().describe('Why the guard asks'),
  desktopOnly: z
    .boolean()
    .optional()
    .describe('It lets something new into Skerry, so it is asked each time, and no device may answer it'),
  createdAt: z.int(),
});
export type Item = z.infer<typeof Item>;

const words = (max: number) => z.string().trim().min(1).max(max);
const prompt = words(2000);
const detail = words(10_000).optional();

const picture = z
  .string()
  .max(MAX_OPTION_PICTURE_CHARS)
  .regex(/^data:image\/(?:png|jpeg|webp);base64,[\w+/]+=*$/, 'must be a data URL of a PNG, JPEG or WebP');
const Option = z.strictObject({ label: words(200), description: words(500).optional(), picture: picture.optional() });
const options = z
  .array(z.union([words(200), Option]))
  .max(MAX_OPTIONS)
  .optional();

const posting = { effect: 'report', callers: ANYONE, output: { id: z.string() } } as const;

export const inboxActions = {
  'inbox.ask': action({
    ...posting,
    summary: 'Ask the person a question; it returns at once, and the answer wakes you',
    listed: true,
    input: { prompt, options, layout: Layout.optional() },
    positional: ['prompt', 'options'],
  }),
  'inbox.request': action({
    ...posting,
    summary: 'Give the person a task, such as to sign in; it returns at once, and the outcome wakes you',
    input: { kind: Task, title: prompt, detail, options },
    positional: ['kind', 'title'],
  }),
  'inbox.update': action({
    ...posting,
    summary: 'Reword a question or task of yours; it gets a new id',
    input: { id, title: prompt.optional(), detail, options },
    positional: ['id', 'title'],
  }),
  'inbox.withdraw': action({
    ...posting,
    summary: 'Take back a question or task of yours',
    input: { id },
    output: {},
    positional: ['id'],
  }),
  'inbox.list': action({
    summary: 'List what waits for the person',
    effect: 'read',
    callers: ANYONE,
    input: { mine: z.boolean().optional().describe("Your own questions and tasks, with the last day's answered ones") },
    output: { items: z.array(Item.extend({ answer: z.string().optional() })) },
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
