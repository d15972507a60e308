import { z } from 'zod';
import { action, PERSON } from './action.ts';
import { id } from './fields.ts';
import { MAX_PLACES } from './limits.ts';

/** News that the person was not looking at. */
export const Notice = z.object({
  about: z.string().describe('An agent, or `home` for a request that has no card'),
  reason: z.enum(['needs-you', 'finished', 'failed']),
  title: z.string(),
  text: z.string(),
  notifier: z.string().optional().describe('The one view that shows it'),
  sounder: z.string().optional().describe('The one view that plays its sound'),
});
export type Notice = z.infer<typeof Notice>;

export const attentionActions = {
  'attention.attend': action({
    summary: 'Count a view as open, for as long as this call lasts',
    effect: 'read',
    callers: PERSON,
    internal: true,
    input: { view: id, looking: z.array(id).max(MAX_PLACES), mayNotify: z.boolean(), maySound: z.boolean() },
    output: {},
  }),
};
