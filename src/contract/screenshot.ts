import { z } from 'zod';
import { action, PERSON } from './action.ts';
import { picture } from './desktop.ts';
import { id } from './fields.ts';

const Screenshot = z.object({
  id: z.string(),
  at: z.int(),
  name: z.string().describe('Who took it'),
  session: z.string().optional().describe('Of the outside agent CLI that did'),
});
export type Screenshot = z.infer<typeof Screenshot>;

const ofDesktop = { callers: PERSON, input: { id: id.describe("The desktop's") }, positional: ['id' as const] };

export const screenshotActions = {
  'screenshot.list': action({
    ...ofDesktop,
    summary: 'List the screenshots that were taken of a desktop, newest first',
    effect: 'read',
    output: { screenshots: z.array(Screenshot) },
  }),
  'screenshot.get': action({
    summary: 'Give a past screenshot',
    effect: 'read',
    callers: PERSON,
    input: { id },
    output: picture,
    positional: ['id'],
  }),
  'screenshot.clear': action({
    ...ofDesktop,
    summary: "Delete a desktop's past screenshots",
    effect: 'change',
    output: {},
  }),
};
