import { z } from 'zod';

/** One thing that happened in a conversation, in the same form for every provider. */
export const Happening = z.discriminatedUnion('type', [
  z.object({ type: z.literal('user'), text: z.string() }),
  z.object({ type: z.literal('assistant'), text: z.string().describe('Markdown') }),
  z.object({
    type: z.literal('tool'),
    callId: z.string(),
    name: z.string(),
    summary: z.string().describe('One line, such as the command or the file'),
    text: z.string().describe('Its whole input'),
    diff: z.string().optional().describe('For an edit: unified hunks'),
  }),
  z.object({ type: z.literal('result'), callId: z.string(), text: z.string(), failed: z.boolean() }),
  z.object({ type: z.literal('notice'), text: z.string().describe('Such as an interruption or an error'), failed: z.boolean() }),
]);
export type Happening = z.infer<typeof Happening>;

export const Entry = z.intersection(z.object({ id: z.string() }), Happening);
export type Entry = z.infer<typeof Entry>;
