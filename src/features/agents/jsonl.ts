/** Reading a JSONL file that is large and still being written, from either end. */
import type { FileHandle } from 'node:fs/promises';

const BLOCK_BYTES = 256 * 1024;

/** A longer line is passed over; an inlined image makes one of a few megabytes. */
const MAX_LINE_BYTES = 64 * 1024 * 1024;

const NEWLINE = 0x0a;

/** `end` is just after the line break. A last line that has none is half written, and is never given out. */
export type Line = { text: string; start: number; end: number };

async function readBlock(file: FileHandle, start: number, end: number) {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(end - start), 0, end - start, start);
  return buffer.subarray(0, bytesRead);
}

const lineOf = (parts: Buffer[], start: number, end: number): Line => ({
  text: end - start > MAX_LINE_BYTES ? '' : Buffer.concat(parts).toString(),
  start,
  end,
});

export async function* linesForward(file: FileHandle, from: number, size: number) {
  let parts: Buffer[] = [];
  for (let at = from, start = from; at < size; at += BLOCK_BYTES) {
    const block = await readBlock(file, at, Math.min(at + BLOCK_BYTES, size));
    let taken = 0;
    for (let index = block.indexOf(NEWLINE); index >= 0; index = block.indexOf(NEWLINE, taken)) {
      yield lineOf([...parts, block.subarray(taken, index)], start, at + index + 1);
      [parts, taken, start] = [[], index + 1, at + index + 1];
    }
    if (at - start <= MAX_LINE_BYTES) parts.push(block.subarray(taken));
  }
}

export async function* linesBackward(file: FileHandle, until: number, from = 0) {
  let parts: Buffer[] = [];
  let end: number | undefined;
  for (let blockEnd = until; blockEnd > from; blockEnd -= BLOCK_BYTES) {
    const at = Math.max(from, blockEnd - BLOCK_BYTES);
    let block = await readBlock(file, at, blockEnd);
    for (let index = block.lastIndexOf(NEWLINE); index >= 0; index = block.lastIndexOf(NEWLINE)) {
      if (end !== undefined) yield lineOf([block.subarray(index + 1), ...parts], at + index + 1, end);
      [parts, end, block] = [[], at + index + 1, block.subarray(0, index)];
    }
    if (end !== undefined && end - at <= MAX_LINE_BYTES) parts.unshift(block);
  }
  if (end !== undefined) yield lineOf(parts, from, end);
}

/** Nothing for a line that is not JSON, which a crash in the middle of a write leaves behind. */
export function rowOf({ text }: Pick<Line, 'text'>): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
