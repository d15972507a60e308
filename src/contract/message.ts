import { z } from 'zod';
import { action, ANYONE, change } from './action.ts';
import { id } from './fields.ts';
import { MAX_MESSAGE_CHARS } from './limits.ts';

const text = z.string().trim().min(1).max(MAX_MESSAGE_CHARS);
const delivery = z.enum(['delivered', 'queued']);

export const messageActions = {
  'agent.send': action({
    ...change,
    summary: 'Send an agent a message; it is queued until the agent can take it',
    listed: true,
    input: { id, text, now: z.boolean().optional().describe('Interrupt its turn first, to steer it') },
    output: { delivery },
    positional: ['id', 'text'],
  }),
  'agent.broadcast': action({
    ...change,
    summary: 'Send one message to several agents',
    input: { text, ids: z.array(id).max(500).optional().describe('By default, every running agent that you control') },
    output: { deliveries: z.array(z.object({ id: z.string(), delivery })) },
    positional: ['text'],
  }),
  'agent.queue': action({
    summary: 'List the messages that wait for an agent',
    effect: 'read',
    callers: ANYONE,
    input: { id },
    output: { messages: z.array(z.object({ seq: z.int(), sender: z.string(), text: z.string() })) },
    positional: ['id'],
  }),
  'agent.unsend': action({
    ...change,
    summary: 'Take a queued message back',
    input: { id, seq: z.int() },
    output: {},
    positional: ['id', 'seq'],
  }),
};
