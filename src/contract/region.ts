import { z } from 'zod';
import { action, ANYONE, change } from './action.ts';
import { Colour, Region, someBox } from './card.ts';
import { id, title } from './fields.ts';
import { MAX_PLACES } from './limits.ts';

export const regionActions = {
  'region.add': action({
    ...change,
    summary: 'Mark out a named region of the canvas, which carries the cards in it',
    input: {
      name: title,
      colour: Colour.optional().describe('By default each in turn'),
      around: z.array(id).min(1).max(MAX_PLACES).optional().describe('The cards to fit it around'),
      ...someBox,
    },
    output: { id: z.string() },
    positional: ['name', 'around'],
  }),
  'region.list': action({
    summary: 'List the regions, and the cards that each holds',
    effect: 'read',
    callers: ANYONE,
    input: {},
    output: { regions: z.array(Region.extend({ cards: z.array(z.string()) })) },
  }),
  'region.edit': action({
    ...change,
    summary: "Change a region's name or colour; an agent only its own",
    input: { id, name: title.optional(), colour: Colour.optional() },
    positional: ['id', 'name'],
  }),
  'region.remove': action({
    ...change,
    summary: 'Remove a region and leave its cards; an agent only its own',
    input: { id },
    positional: ['id'],
  }),
  'region.restore': action({ ...change, summary: 'Bring a removed region back', input: { id }, positional: ['id'] }),
};
