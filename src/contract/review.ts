import { z } from 'zod';
import { action, ANYONE, PERSON, read } from './action.ts';
import { agentActions } from './agent.ts';
import { Keep } from './environment.ts';
import { argument, id } from './fields.ts';

/** What an agent's checkout holds that its base does not. Outside a worktree, that is what is not committed. */
export const Review = z.object({
  id: z.string().describe("The agent's"),
  files: z.int(),
  added: z.int(),
  removed: z.int(),
  tree: z.string().describe('Changes whenever a file does'),
  uncommitted: z.boolean(),
  behind: z.int().describe('Commits that its base has gained'),
  collisions: z
    .array(z.object({ agentId: z.string(), paths: z.array(z.string()) }))
    .describe('Other agents that change the same lines'),
  trial: z.string().optional().describe('Shared by agents that were given one prompt to compare'),
});
export type Review = z.infer<typeof Review>;

export const ChangedFile = z.object({
  path: z.string(),
  oldPath: z.string().optional(),
  change: z.enum(['added', 'changed', 'removed', 'renamed']),
  added: z.int(),
  removed: z.int(),
  opaque: z.enum(['binary', 'large', 'submodule', 'repository']).optional().describe('Why it has no lines to show'),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

export const Comment = z.strictObject({
  path: argument.min(1),
  line: z.int().min(1),
  side: z.enum(['old', 'new']).default('new').describe('`old` for a line that was removed'),
  quote: z.string().max(2000).optional().describe('The line itself'),
  text: z.string().trim().min(1).max(10_000),
});
export type Comment = z.infer<typeof Comment>;

const span = {
  id,
  turn: z.int().optional().describe('Only what this turn changed, from review.turns'),
  against: id.optional().describe("Compare with this agent's files instead of the base"),
};

const message = argument.trim().min(1);
const change = { effect: 'change', callers: PERSON } as const;
const { cwd, profile, confirm, env } = agentActions['agent.launch'].fields.shape;

export const reviewActions = {
  'review.list': action({
    ...read,
    summary: "Count each agent's changes, and name those that collide",
    input: {},
    output: { reviews: z.array(Review.extend({ title: z.string().describe("The agent's") })) },
  }),
  'review.files': action({
    ...read,
    summary: 'List the files that an agent has changed',
    input: span,
    output: { trees: z.string(), files: z.array(ChangedFile) },
    positional: ['id'],
  }),
  'review.diff': action({
    ...read,
    summary: "Read an agent's changes as a unified diff",
    input: {
      ...span,
      paths: z.array(argument.min(1)).max(100).optional().describe('By default, all'),
      context: z.int().min(0).max(1_000_000).default(3).describe('Lines around each change'),
      trees: z
        .string()
        .regex(/^[\da-f]{40,64}\.\.[\da-f]{40,64}$/)
        .optional()
        .describe('From review.files, to see the same moment'),
    },
    output: { text: z.string() },
    positional: ['id', 'paths'],
  }),
  'review.comment': action({
    ...change,
    callers: ANYONE,
    summary: 'Send comments on lines to the agent, as one message',
    input: { id, comments: z.array(Comment).min(1).max(200) },
    output: { delivery: z.enum(['delivered', 'queued']) },
    positional: ['id'],
  }),
  'review.turns': action({
    ...read,
    summary: "List an agent's turns that changed a file, newest first",
    input: { id },
    output: { turns: z.array(z.object({ turn: z.int(), summary: z.string(), at: z.int(), undone: z.boolean() })) },
    positional: ['id'],
  }),
  'review.undo': action({
    ...change,
    summary: 'Take back what one turn did to the files; that is itself a turn, which can be undone',
    input: { id, turn: z.int() },
    output: {},
    positional: ['id', 'turn'],
  }),
  'review.commit': action({
    ...change,
    summary: "Commit all that is changed in an agent's checkout",
    input: { id, message },
    output: { commit: z.string() },
    positional: ['id', 'message'],
  }),
  'review.merge': action({
    ...change,
    summary: "Merge a worktree's branch into its base",
    input: { id, squash: z.boolean().optional().describe('As one commit'), message: message.optional() },
    output: { commit: z.string() },
    positional: ['id'],
  }),
  'review.rebase': action({
    ...change,
    summary: "Rebase a worktree's branch onto its base",
    input: { id },
    output: { commit: z.string() },
    positional: ['id'],
  }),
  'review.push': action({
    ...change,
    summary: "Push an agent's branch",
    input: {
      id,
      base: z.boolean().optional().describe('Push its base instead'),
      force: z.boolean().optional().describe('After a rebase: replace what you pushed before, and nothing else'),
    },
    output: { remote: z.string(), branch: z.string() },
    positional: ['id'],
  }),
  'review.open': action({
    ...change,
    callers: ANYONE,
    summary: "Put a card with an agent's changes on the canvas",
    input: { id },
    output: { id: z.string() },
    positional: ['id'],
  }),
  'review.close': action({
    ...change,
    summary: 'Take that card away',
    input: { id },
    output: {},
    positional: ['id'],
  }),
  'trial.start': action({
    ...change,
    summary: 'Give one prompt to several providers, each in a worktree of its own',
    input: {
      prompt: message,
      providers: z.array(id).min(2).max(10),
      cwd,
      base: argument.optional().describe('By default the current branch'),
      profile,
      confirm,
      env,
    },
    output: { id: z.string(), agents: z.array(z.object({ id: z.string(), provider: z.string(), cwd: z.string() })) },
    positional: ['prompt', 'providers'],
  }),
  'trial.keep': action({
    ...change,
    summary: 'Keep one agent of a trial, and remove the others',
    input: { id, others: Keep.optional().describe('What stays of the others; needed if work would be lost') },
    output: { removed: z.array(z.string()) },
    positional: ['id'],
  }),
};
