import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { isDiskFull } from '../contract/errors.ts';
import { readIfPresent, replaceFile } from '../platform/home.ts';
import { NO_BYTES } from '../platform/wire.ts';

/** What may not go to the disk, or would not, is held in two segments of `memoryBytes`. */
type LogLimits = { segmentBytes: number; keptBytes: number; memoryBytes: number };

/** 32 MiB is some 300,000 lines. The oldest segment goes when the rest alone hold that much. */
const LOG_LIMITS: LogLimits = { segmentBytes: 4 * 1024 * 1024, keptBytes: 32 * 1024 * 1024, memoryBytes: 1024 * 1024 };

const SEGMENT_NAME = /^(\d+)\.out$/;

/** In a file named after its first offset, unless it has `memory`: by choice, or as the disk `refused` it. */
type Segment = { start: number; length: number; memory?: Buffer; refused?: boolean };

/** All that a child has written, up to a cap, readable by offset. */
export class OutputLog {
  readonly #folder: string;
  readonly #limits: LogLimits;
  readonly #segments: Segment[];
  readonly #onDisk: () => boolean;
  #memo: Buffer | undefined;
  #fd: number | undefined;

  constructor(folder: string, onDisk: () => boolean, limits = LOG_LIMITS) {
    this.#onDisk = onDisk;
    this.#folder = folder;
    this.#limits = limits;
    this.#segments = (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => SEGMENT_NAME.test(name))
      .map((name) => ({ start: Number.parseInt(name), length: statSync(join(folder, name)).size }))
      .toSorted((a, b) => a.start - b.start);
  }

  get start() {
    return this.#segments[0]?.start ?? 0;
  }

  get end() {
    const last = this.#segments.at(-1);
    return last ? last.start + last.length : 0;
  }

  /** This much of the newest output stays readable. */
  get sureBytes() {
    return this.#onDisk() && !this.#segments.at(-1)?.memory ? this.#limits.keptBytes : this.#limits.memoryBytes;
  }

  /** Never throws: on a full disk the newest output lives in memory, and the disk is tried again later. */
  append(bytes: Uint8Array) {
    for (let rest = bytes; rest.length > 0;) {
      let written: number;
      try {
        written = this.#appendSome(rest);
      } catch {
        written = 0;
        this.#startSegment('memory');
      }
      rest = rest.subarray(written);
    }
  }

  /** The kept bytes from `offset` on, or from the next one that is kept. May return fewer than asked for. */
  read(offset: number, length: number): { offset: number; bytes: Buffer } {
    const segment = this.#segments.find((each) => each.start + each.length > offset);
    if (!segment) return { offset: this.end, bytes: NO_BYTES };
    const from = Math.max(offset - segment.start, 0);
    const bytes = Buffer.allocUnsafe(Math.min(length, segment.length - from));
    if (segment.memory) {
      segment.memory.copy(bytes, 0, from);
      return { offset: segment.start + from, bytes };
    }
    let fd: number | undefined;
    try {
      fd = openSync(this.#pathOf(segment), 'r');
      if (readSync(fd, bytes, 0, bytes.length, from) === bytes.length) return { offset: segment.start + from, bytes };
    } catch {
      // Someone deleted the file; the bytes after it can still be served.
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
    return this.read(segment.start + segment.length, length);
  }

  memorize(memo: Uint8Array) {
    this.#memo = Buffer.from(memo);
    // A memo on the disk must not speak of output that is only in memory.
    if (!this.#onDisk() || this.#segments.at(-1)?.memory || this.#segments.length === 0) return;
    try {
      replaceFile(join(this.#folder, 'memo'), memo);
      this.#memo = undefined;
    } catch (error) {
      if (!isDiskFull(error)) throw error;
    }
  }

  recall() {
    return this.#memo ?? readIfPresent(join(this.#folder, 'memo')) ?? NO_BYTES;
  }

  /** Releases the descriptor. A later append opens it again. */
  close() {
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = undefined;
  }

  delete() {
    this.close();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #appendSome(bytes: Uint8Array) {
    const roomIn = ({ memory, length }: Segment) => (memory?.length ?? this.#limits.segmentBytes) - length;
    const place = this.#onDisk() ? 'disk' : 'memory';
    let last = this.#segments.at(-1);
    const isWanted = last?.memory ? place === 'memory' || last.refused : place === 'disk';
    if (!last || !isWanted || roomIn(last) <= 0) last = this.#startSegment(place);

    const part = bytes.subarray(0, roomIn(last));
    last.memory?.set(part, last.length);
    const written = last.memory ? part.length : writeSync((this.#fd ??= this.#open(last)), part);
    last.length += written;
    return written;
  }

  #startSegment(place: 'disk' | 'memory') {
    const segment: Segment = { start: this.end, length: 0 };
    this.close();
    if (this.#segments.at(-1)?.length === 0) this.#drop(this.#segments.length - 1);
    if (place === 'memory') {
      segment.memory = Buffer.allocUnsafeSlow(this.#limits.memoryBytes);
      segment.refused = this.#onDisk();
      // The one before is kept too, because the daemon may not have read all of it yet.
      const older = this.#segments.filter((each) => each.memory).at(-2);
      if (older) this.#drop(this.#segments.indexOf(older));
    }
    this.#segments.push(segment);
    let kept = this.#segments.reduce((sum, { length }) => sum + length, 0);
    while ((kept -= this.#segments[0]?.length ?? kept) >= this.#limits.keptBytes) this.#drop(0);
    return segment;
  }

  #open(segment: Segment) {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    return openSync(this.#pathOf(segment), 'a', 0o600);
  }

  #drop(index: number) {
    const [segment] = this.#segments.splice(index, 1);
    try {
      if (segment && !segment.memory) rmSync(this.#pathOf(segment));
    } catch {
      // It was never created, or the disk has gone read-only.
    }
  }

  #pathOf(segment: Segment) {
    return join(this.#folder, `${segment.start}.out`);
  }
}
