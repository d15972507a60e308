import { z } from 'zod';
import { action, ANYONE, PERSON } from './action.ts';
import { folder, id } from './fields.ts';
import { MAX_BODY_BYTES } from './limits.ts';

/** From mild to strict. */
export const Verdict = z.enum(['allow', 'ask', 'deny']);
export type Verdict = z.infer<typeof Verdict>;

export const Judgement = z.object({
  verdict: Verdict,
  rule: z.string().optional(),
  reason: z.string().optional().describe('Why, and what to do instead'),
});
export type Judgement = z.infer<typeof Judgement>;

const text = z.string().trim().min(1).max(1000);

/** One of the person's rules, or of a repository's. */
export const GuardRule = z
  .strictObject({
    verdict: z.string().trim().toLowerCase().pipe(Verdict),
    command: text.optional().describe('The words that a command begins with; * stands for any one'),
    path: text.optional().describe('A file or folder that is changed; a relative one is in the project'),
    reason: text.optional().describe('What to tell the agent'),
  })
  .refine(({ command, path }) => (command === undefined) !== (path === undefined), 'expected a command or a path');
export type GuardRule = z.infer<typeof GuardRule>;

export const guardActions = {
  'guard.check': action({
    summary: 'Say what the guard would do with a command, without running it',
    effect: 'read',
    callers: ANYONE,
    input: { command: z.string().max(MAX_BODY_BYTES), cwd: folder.describe('The project folder') },
    output: Judgement.shape,
    positional: ['command'],
  }),
  'guard.list': action({
    summary: 'List what you have chosen to always allow',
    effect: 'read',
    callers: PERSON,
    input: {},
    output: { allowances: z.array(z.object({ id: z.string(), project: z.string(), title: z.string() })) },
  }),
  'guard.forget': action({
    summary: 'Have something that was always allowed asked about again',
    effect: 'change',
    callers: PERSON,
    input: { id },
    output: {},
    positional: ['id'],
  }),
};
