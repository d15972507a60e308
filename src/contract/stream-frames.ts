/**
 * The stream socket. A viewer numbers a channel for each terminal that it watches or previews.
 * Control travels as JSON; output and typed input as binary frames that begin with the channel.
 */
import { z } from 'zod';
import type { Failure } from './errors.ts';
import { MAX_DEPTH_ROWS } from './limits.ts';
import { PREVIEW_HZ, type PreviewChange } from './preview.ts';
import { Size } from './terminal.ts';

const channel = z.uint32();
const depth = z.int().min(0).max(MAX_DEPTH_ROWS);
const hz = z.number().min(PREVIEW_HZ.min).max(PREVIEW_HZ.max);

export const ViewerFrame = z.discriminatedUnion('type', [
  z.object({ type: z.literal('watch'), channel, id: z.string(), depth: depth.optional() }),
  /** Asks for one new snapshot, with this many rows of scrollback if there are that many. */
  z.object({ type: z.literal('deepen'), channel, depth }),
  z.object({ type: z.literal('preview'), channel, id: z.string(), hz }),
  z.object({ type: z.literal('leave'), channel }),
  /** This many more bytes of output have been shown. */
  z.object({ type: z.literal('ack'), channel, bytes: z.int().min(0) }),
  /** The last `rows` of each of these previews has arrived. It gets no further one before this. */
  z.object({ type: z.literal('seen'), channels: z.array(channel) }),
  /** The size this viewer has room for. It takes effect when the viewer types, or at once with `claim`. */
  z.object({ type: z.literal('fit'), channel, size: Size, claim: z.boolean() }),
  /** The theme that this view shows. Where terminals follow the system's, programs that ask are told the latest. */
  z.object({ type: z.literal('scheme'), scheme: z.enum(['dark', 'light']) }),
]);
export type ViewerFrame = z.infer<typeof ViewerFrame>;

/** The snapshot that follows has `depth` rows of scrollback; with `more`, older ones may be kept. */
export type Scrollback = { depth: number; more: boolean };

export type StreamFrame =
  /** Start from a blank terminal of this size; the next output draws the present state. */
  | ({ type: 'reset'; channel: number; size: Size } & Scrollback)
  | { type: 'resize'; channel: number; size: Size }
  /** The program has ended, and all its output has been sent. A restart goes on in the same channel. */
  | { type: 'exit'; channel: number; exitCode?: number }
  | { type: 'failure'; channel: number; failure: Failure }
  /** The previews that were due at one moment. */
  | { type: 'rows'; changes: [channel: number, change: PreviewChange][] };
