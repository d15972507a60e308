/** Messages that arrive once and in order, over connections that come and go. Each end keeps what the other has not confirmed. */
import type { Duplex } from 'node:stream';
import { NO_BYTES, readFrames, sendFrame } from './wire.ts';

/** Each end confirms this often, which also shows that the connection lives. */
const BEAT_MS = 2000;
const SILENT_BEATS = 5;

/** And at once after this much, so that a busy sender need not keep more. */
const CONFIRM_BYTES = 256 * 1024;

type Frame<Message> = { seq: number; message: Message } | { confirmed: number };

export function createLink<In, Out>(onMessage: (message: In, body: Buffer) => unknown, onConfirmed?: () => void) {
  const kept: { seq: number; message: Out; body: Uint8Array }[] = [];
  let keptBytes = 0;
  let sent = 0;
  let received = 0;
  let unconfirmedBytes = 0;
  let silentBeats = 0;
  let current: Duplex | undefined;

  function confirm() {
    unconfirmedBytes = 0;
    if (current) sendFrame(current, { confirmed: received });
  }

  function take(frame: Frame<In>, body: Buffer) {
    if ('confirmed' in frame) {
      const count = kept.length - (sent - frame.confirmed);
      for (const each of kept.splice(0, count)) keptBytes -= each.body.length;
      onConfirmed?.();
    } else if (frame.seq === received + 1) {
      received++;
      if ((unconfirmedBytes += body.length) >= CONFIRM_BYTES) confirm();
      onMessage(frame.message, body);
    }
  }

  setInterval(() => (++silentBeats > SILENT_BEATS ? current?.destroy() : confirm()), BEAT_MS).unref();

  return {
    send(message: Out, body: Uint8Array = NO_BYTES) {
      kept.push({ seq: ++sent, message, body });
      keptBytes += body.length;
      if (current) sendFrame(current, { seq: sent, message }, body);
    },
    /** Takes the place of any earlier connection. */
    join(stream: Duplex) {
      current?.destroy();
      [current, silentBeats] = [stream, 0];
      const onChunk = readFrames((frame, body) => take(frame as Frame<In>, body));
      stream.on('data', (chunk: Buffer) => {
        silentBeats = 0;
        try {
          onChunk(chunk);
        } catch (error) {
          // Something else has written into the stream, as `wall` does to a terminal.
          stream.destroy(error as Error);
        }
      });
      stream.on('error', () => undefined).on('close', () => current === stream && (current = undefined));
      for (const { body, ...frame } of kept) sendFrame(stream, frame, body);
    },
    keptBytes: () => keptBytes,
    /** For how long nothing has come, give or take a beat. */
    silentMs: () => silentBeats * BEAT_MS,
    isInDoubt: () => current === undefined || silentBeats > 1,
  };
}

export type Link<In, Out> = ReturnType<typeof createLink<In, Out>>;
