import { z } from 'zod';
import { action, ANYONE, change } from './action.ts';
import { Colour, Note, someBox } from './card.ts';
import { id } from './fields.ts';
import { MAX_NOTE_CHARS } from './limits.ts';

const text = z.string().max(MAX_NOTE_CHARS).describe('Plain text; the first line is its heading');

export const noteActions = {
  'note.add': action({
    ...change,
    summary: 'Put a sticky note on the canvas',
    input: {
      text,
      colour: Colour.default('violet'),
      near: id.optional().describe("Without x and y, the card to land beside; by default the caller's"),
      ...someBox,
    },
    output: { id: z.string() },
    positional: ['text'],
  }),
  'note.list': action({
    summary: 'List the sticky notes',
    effect: 'read',
    callers: ANYONE,
    input: {},
    output: { notes: z.array(Note) },
  }),
  'note.edit': action({
    ...change,
    summary: "Change a note's text or colour; an agent only its own",
    routine: true,
    input: { id, text: text.optional(), colour: Colour.optional() },
    positional: ['id', 'text'],
  }),
  'note.remove': action({
    ...change,
    summary: 'Remove a note; an agent only its own',
    input: { id },
    positional: ['id'],
  }),
  'note.restore': action({ ...change, summary: 'Bring a removed note back', input: { id }, positional: ['id'] }),
};
