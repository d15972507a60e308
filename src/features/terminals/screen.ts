import { SerializeAddon } from '@xterm/addon-serialize';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/headless';
import { emulationOptions, ignoreHugeCounts, UNICODE_VERSION } from '../../contract/emulation.ts';
import type { Size } from '../../contract/terminal.ts';
import { unserializedState, writeNow } from './emulator-internals.ts';
import { wholeLength } from './sequences.ts';

/** Rows above the screen that stay in memory, at about 1.5 kB each. Older ones are read from the history. */
const SCROLLBACK_ROWS = 300;

/** A sequence that is still open after this much is cut off, and what follows is taken as text. */
const MAX_SEQUENCE_BYTES = 1024 * 1024;
const CANCEL = Buffer.of(0x18);

/** The size from an offset of the output on. */
export type SizeMark = Size & { offset: number };

/** What a terminal shows after the output up to `offset`. */
export class Screen {
  /** Always between sequences and between characters. */
  offset: number;

  readonly #emulator: Terminal;
  readonly #serializer = new SerializeAddon();
  readonly #scrollbackRows: number;
  readonly #marks: SizeMark[];
  #unfinished: Buffer = Buffer.alloc(0);
  #answers = '';

  /** `marks` are the sizes that a replay must pass through. */
  constructor(start: SizeMark & { snapshot?: string }, marks: SizeMark[] = [], scrollbackRows = SCROLLBACK_ROWS) {
    this.offset = start.offset;
    this.#marks = marks.filter((mark) => mark.offset >= start.offset);
    this.#scrollbackRows = scrollbackRows;
    this.#emulator = new Terminal({
      ...emulationOptions,
      cols: start.cols,
      rows: start.rows,
      scrollback: scrollbackRows,
      logLevel: 'off',
    });
    this.#emulator.loadAddon(this.#serializer);
    this.#emulator.loadAddon(new Unicode11Addon());
    this.#emulator.unicode.activeVersion = UNICODE_VERSION;
    ignoreHugeCounts(this.#emulator);
    if (start.snapshot) writeNow(this.#emulator, Buffer.from(start.snapshot));
    this.#emulator.onData((answer) => (this.#answers += answer));
    this.#parse(this.#unfinished);
  }

  get size(): Size {
    return { cols: this.#emulator.cols, rows: this.#emulator.rows };
  }

  get isAlternate() {
    return this.#emulator.buffer.active.type === 'alternate';
  }

  /** Whether rows may have left the top of the scrollback. */
  get overflowed() {
    return this.#emulator.buffer.normal.baseY >= this.#scrollbackRows;
  }

  /** Takes the output at `offset`. Returns the bytes that were shown, and the answers to any queries in them. */
  write(bytes: Buffer, offset: number) {
    if (offset !== this.offset + this.#unfinished.length) {
      this.offset = offset;
      this.#unfinished = Buffer.alloc(0);
    }
    const all = this.#unfinished.length > 0 ? Buffer.concat([this.#unfinished, bytes]) : bytes;
    const length = wholeLength(all);
    const cutOff = all.length - length > MAX_SEQUENCE_BYTES;
    const whole = cutOff ? all : all.subarray(0, length);
    this.#unfinished = Buffer.from(all.subarray(whole.length));

    this.#answers = '';
    this.#parse(whole);
    if (cutOff) writeNow(this.#emulator, CANCEL);
    return { shown: cutOff ? all.subarray(0, length) : whole, answers: this.#answers };
  }

  resize({ cols, rows }: Size) {
    this.#emulator.resize(cols, rows);
  }

  /** Output that brings a blank terminal of this size to the present state. */
  snapshot() {
    return this.#serializer.serialize() + unserializedState(this.#emulator);
  }

  /** Lines as the program wrote them, with wrapped rows joined and blank ones at the end left out. */
  lines(extent: 'screen' | 'all') {
    const { active, normal } = this.#emulator.buffer;
    const buffers = extent === 'all' && this.isAlternate ? [normal, active] : [active];
    return buffers.flatMap((buffer) => {
      const lines: string[] = [];
      for (let y = extent === 'all' ? 0 : buffer.baseY; y < buffer.length; y++) {
        const row = buffer.getLine(y);
        lines.push((row?.isWrapped ? (lines.pop() ?? '') : '') + (row?.translateToString(true) ?? ''));
      }
      const trimmed = lines.map((line) => line.trimEnd());
      return trimmed.slice(0, trimmed.findLastIndex(Boolean) + 1);
    });
  }

  dispose() {
    this.#emulator.dispose();
  }

  #parse(bytes: Buffer) {
    const start = this.offset;
    const end = start + bytes.length;
    for (let mark = this.#marks[0]; mark && mark.offset <= end; mark = this.#marks[0]) {
      const until = Math.max(mark.offset, this.offset);
      writeNow(this.#emulator, bytes.subarray(this.offset - start, until - start));
      this.offset = until;
      this.resize(mark);
      this.#marks.shift();
    }
    writeNow(this.#emulator, bytes.subarray(this.offset - start));
    this.offset = end;
  }
}
