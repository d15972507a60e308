import { z } from 'zod';
import { action, ANYONE, PERSON } from './action.ts';
import { id } from './fields.ts';
import { CARD_MAX, CARD_MIN } from './limits.ts';

const position = z.number().min(-1e6).max(1e6);

/** A place on the canvas. It has the id of the agent or terminal that it shows. */
export const Card = z.object({
  id: z.string(),
  kind: z.enum(['agent', 'terminal']),
  x: position,
  y: position,
  width: z.number().min(CARD_MIN.width).max(CARD_MAX),
  height: z.number().min(CARD_MIN.height).max(CARD_MAX),
  z: z.int().describe('Higher is in front'),
});
export type Card = z.infer<typeof Card>;

export const cardActions = {
  'card.list': action({
    summary: 'List the cards on the canvas',
    effect: 'read',
    callers: ANYONE,
    input: {},
    output: { cards: z.array(Card) },
  }),
  'card.place': action({
    summary: 'Move or resize a card, and bring it to the front',
    effect: 'change',
    callers: PERSON,
    input: { id, ...Card.pick({ x: true, y: true, width: true, height: true }).partial().shape },
    output: {},
    positional: ['id'],
  }),
};
