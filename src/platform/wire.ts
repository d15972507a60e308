/** Frames between the daemon and the keeper: two lengths, a JSON header, and a body of raw bytes. */
import type { Duplex } from 'node:stream';

const LENGTHS_BYTES = 8;
export const NO_BYTES: Buffer = Buffer.alloc(0);

export function sendFrame(stream: Duplex, header: object, body: Uint8Array = NO_BYTES) {
  const json = JSON.stringify(header);
  const jsonBytes = Buffer.byteLength(json);
  const frame = Buffer.allocUnsafe(LENGTHS_BYTES + jsonBytes + body.length);
  frame.writeUInt32BE(jsonBytes, 0);
  frame.writeUInt32BE(body.length, 4);
  frame.write(json, LENGTHS_BYTES);
  frame.set(body, LENGTHS_BYTES + jsonBytes);
  stream.write(frame);
}

/** Returns a function that takes the stream's chunks, cut anywhere. */
export function readFrames(onFrame: (header: unknown, body: Buffer) => void) {
  let chunks: Buffer[] = [];
  let buffered = 0;
  let needed = LENGTHS_BYTES;

  return (chunk: Buffer) => {
    chunks.push(chunk);
    buffered += chunk.length;
    if (buffered < needed) return;

    let rest = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    const frames: [string, Buffer][] = [];
    for (needed = LENGTHS_BYTES; rest.length >= LENGTHS_BYTES; needed = LENGTHS_BYTES) {
      const bodyAt = LENGTHS_BYTES + rest.readUInt32BE(0);
      needed = bodyAt + rest.readUInt32BE(4);
      if (rest.length < needed) break;
      frames.push([rest.toString('utf8', LENGTHS_BYTES, bodyAt), rest.subarray(bodyAt, needed)]);
      rest = rest.subarray(needed);
    }
    chunks = rest.length > 0 ? [rest] : [];
    buffered = rest.length;
    for (const [header, body] of frames) onFrame(JSON.parse(header), body);
  };
}
