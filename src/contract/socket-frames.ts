/** The views' socket: JSON frames that carry calls and the event log. */
import { z } from 'zod';
import type { Failure } from './errors.ts';
import type { Event } from './event.ts';
import type { Output } from './registry.ts';

export const ViewFrame = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), id: z.int(), action: z.string(), input: z.unknown() }),
  z.object({ type: z.literal('cancel'), id: z.int() }),
  /** Without `since`, or with one that is no longer kept, the whole state comes first. */
  z.object({ type: z.literal('follow'), since: z.int().optional() }),
]);
export type ViewFrame = z.infer<typeof ViewFrame>;

export type DaemonFrame =
  | { type: 'hello'; build: string }
  | { type: 'reply'; id: number; output: unknown }
  | { type: 'failure'; id: number; failure: Failure }
  | { type: 'state'; state: Output<'workspace.state'> }
  | { type: 'events'; events: Event[] };
