import { z } from 'zod';
import { action, PERSON } from './action.ts';

export const Stop = z.object({ at: z.int() });
export type Stop = z.infer<typeof Stop>;

const change = { effect: 'change', callers: PERSON, input: {}, output: {} } as const;

export const controlActions = {
  'control.stop': action({
    ...change,
    summary: 'Stop all: interrupt every agent, and refuse their changes and tool calls',
  }),
  'control.resume': action({ ...change, summary: 'Lift Stop all' }),
};
