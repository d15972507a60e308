import { z } from 'zod';
import { action, PERSON } from './action.ts';
import { id } from './fields.ts';

/** It says what was done to which thing, and never holds a command, a message or other text. */
export const ActivityRow = z.object({
  seq: z.int(),
  at: z.int(),
  by: z.string().describe('`person`, or an agent or link'),
  name: z.string().optional().describe("The link's name, or the outside agent CLI that acted for the person"),
  session: z.string().optional().describe("That CLI's own id of its session"),
  action: z.string().describe("An action's name, or `tool.` and the kind of a CLI's tool call"),
  steps: z.string().optional().describe('The kinds of step in an act, such as `click ×2, type`'),
  target: z.string().optional().describe('An id, or a path'),
  outcome: z.string().describe("`begun`; or an error's code, in a row of its own if the change had begun"),
  rule: z.string().optional().describe("The guard's rule, if one applied"),
});
export type ActivityRow = z.infer<typeof ActivityRow>;

const ListedRow = ActivityRow.extend({
  asker: z.string().optional().describe('Whose inbox item the target is, for the day that the inbox keeps it'),
});
export type ListedRow = z.infer<typeof ListedRow>;

export const activityActions = {
  'activity.list': action({
    summary: 'List who changed what and when, newest first',
    effect: 'read',
    callers: PERSON,
    input: {
      by: id.optional().describe('`person`, or the id of an agent or link'),
      session: id.optional().describe('Only this session of an outside agent CLI'),
      action: id.optional().describe('An action, or the beginning of one such as `terminal`'),
      target: id.optional().describe('Only what was done to this id'),
      refused: z.boolean().optional().describe('Only what was refused or failed'),
      minutes: z.number().positive().optional().describe('Only the last so many'),
      before: z.int().optional().describe('Only rows before this `seq`'),
      limit: z.int().min(1).max(10_000).default(50),
    },
    output: { rows: z.array(ListedRow), more: z.boolean() },
  }),
  'activity.verify': action({
    summary: 'Check that no row of the activity record was edited or removed',
    effect: 'read',
    callers: PERSON,
    input: {},
    output: { intact: z.boolean(), rows: z.int(), problem: z.string().optional() },
  }),
};
