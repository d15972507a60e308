/** Binary frames of the stream socket: a 32-bit channel, then the bytes. */
const HEADER_BYTES = 4;

export function packBytes(channel: number, bytes: Uint8Array) {
  const frame = new Uint8Array(HEADER_BYTES + bytes.length);
  new DataView(frame.buffer).setUint32(0, channel);
  frame.set(bytes, HEADER_BYTES);
  return frame;
}

export function unpackBytes(frame: Uint8Array) {
  const channel = new DataView(frame.buffer, frame.byteOffset, frame.byteLength).getUint32(0);
  return { channel, bytes: frame.subarray(HEADER_BYTES) };
}
