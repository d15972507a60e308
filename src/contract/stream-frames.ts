/**
 * The stream socket. A viewer numbers a channel for each terminal that it watches.
 * Control travels as JSON; output and typed input as binary frames that begin with the channel.
 */
import { z } from 'zod';
import type { Failure } from './errors.ts';
import { Size } from './terminal.ts';

const channel = z.uint32();

export const ViewerFrame = z.discriminatedUnion('type', [
  z.object({ type: z.literal('watch'), channel, id: z.string() }),
  z.object({ type: z.literal('leave'), channel }),
  /** This many more bytes of output have been shown. */
  z.object({ type: z.literal('ack'), channel, bytes: z.int().min(0) }),
  /** The size this viewer has room for. It takes effect when the viewer types, or at once with `claim`. */
  z.object({ type: z.literal('fit'), channel, size: Size, claim: z.boolean() }),
]);
export type ViewerFrame = z.infer<typeof ViewerFrame>;

export type StreamFrame =
  /** Start from a blank terminal of this size; the output that follows draws the present state. */
  | { type: 'reset'; channel: number; size: Size }
  | { type: 'resize'; channel: number; size: Size }
  /** The program has ended, and all its output has been sent. A restart goes on in the same channel. */
  | { type: 'exit'; channel: number; exitCode?: number }
  | { type: 'failure'; channel: number; failure: Failure };
