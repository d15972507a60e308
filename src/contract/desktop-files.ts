import { z } from 'zod';
import { action, PERSON } from './action.ts';
import { changing, task } from './desktop.ts';
import { argument, folder, id } from './fields.ts';
import { HELD_DAYS } from './limits.ts';

/** One line of a cleanup, a profile or a rollback. */
export const Deal = z.object({
  path: z.string(),
  does: z.enum(['remove', 'hold', 'keep', 'add', 'replace', 'restore', 'end']),
  reason: z.string().optional(),
  install: z.string().optional().describe('What desktop.restore takes'),
});
export type Deal = z.infer<typeof Deal>;

const source = folder.describe('A file or folder of yours');
const preview = z.boolean().optional().describe('Only say what would be done');
const deals = { items: z.array(Deal) };
const there = z.string().describe("Where the desktop's apps find it");

export const desktopFileActions = {
  'desktop.give': action({
    ...changing,
    summary: 'Hand a desktop a private copy of a file or folder',
    input: { id, path: source, task },
    output: { path: there },
    positional: ['id', 'path'],
  }),
  'desktop.collect': action({
    ...changing,
    summary: "Copy a file out of a desktop's home, checked by SHA-256; nothing is overwritten",
    input: {
      id,
      path: argument.min(1).describe("Absolute, or from the desktop's home"),
      to: folder.optional().describe('A folder, or a new file; by default, your own folder'),
    },
    output: { path: z.string(), size: z.int(), sha256: z.string() },
    positional: ['id', 'path', 'to'],
  }),
  'desktop.install': action({
    ...changing,
    summary: "Install a program, or an app's folder, in a desktop for one task; desktop.open then finds it by name",
    input: { id, path: source, task },
    output: { path: there, install: z.string() },
    positional: ['id', 'path'],
  }),
  'desktop.cleanup': action({
    ...changing,
    summary: "End a task's jobs, and take away its copies and installs if they are unchanged or were collected",
    input: { id, task, preview },
    output: deals,
  }),
  'desktop.restore': action({
    ...changing,
    summary: `Bring back an install that a cleanup took away in the last ${HELD_DAYS} days`,
    input: { id, install: id.describe('Its id or its name') },
    output: { path: there },
    positional: ['id', 'install'],
  }),
  'desktop.apply': action({
    ...changing,
    summary: "Copy the person's settings that a profile in the desktopProfiles setting names into a desktop",
    input: { id, profile: id, preview },
    output: deals,
    positional: ['id', 'profile'],
  }),
  'desktop.discover': action({
    summary:
      'Look for the settings of well-known programs in your home, and propose a profile of them; nothing is changed',
    effect: 'read',
    callers: PERSON,
    input: {},
    output: {
      found: z.array(
        z.object({
          program: z.string(),
          path: z.string(),
          problem: z.string().optional().describe('Why it is left out'),
        }),
      ),
      name: z.string().describe('Of the proposed profile'),
      profiles: z.record(z.string(), z.array(z.string())).describe('The desktopProfiles setting, with it added'),
    },
  }),
  'desktop.rollback': action({
    ...changing,
    summary: 'Undo the last profile that was applied to a desktop',
    input: { id, preview },
    output: deals,
  }),
  'desktop.setup': action({
    summary: 'Say what a placement still lacks, and the command that sets it up',
    effect: 'read',
    callers: PERSON,
    input: { placement: z.enum(['home', 'account', 'container']) },
    output: {
      ready: z.boolean(),
      problem: z.string().optional(),
      command: z.string().optional(),
      removal: z.string().optional(),
    },
    positional: ['placement'],
  }),
};
