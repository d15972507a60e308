import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/headless';
import { emulationOptions, ignoreHugeCounts, trackOtherKeys, UNICODE_VERSION } from '../../contract/emulation.ts';
import { paletteOf, type Palette } from '../../contract/palettes.ts';
import type { Size } from '../../contract/terminal.ts';
import { trackColours } from './colours.ts';
import { coreOf, dropOldestRows, writeNow, type Core, type Grid } from './emulator-internals.ts';
import { drawRow, textOfRow, type Render } from './rows.ts';
import { drawPresent, renderRows } from './snapshot.ts';

/** Rows above the screen that stay in memory, at about 1.5 kB each. Older ones are read from the history. */
export const SCROLLBACK_ROWS = 300;

const ERASE_SCROLLBACK = 3;

/** All that makes a screen again. With `overflowed`, rows have left the top of its scrollback. */
export type Picture = Size & { snapshot?: string; overflowed?: boolean };

export type ScreenOptions = {
  scrollbackRows?: number;
  colours?: () => Palette;
  /** Gets the answer to each of the program's queries. */
  answer?: (text: string) => void;
  onScrollbackErased?: () => void;
};

/** Lines as the program wrote them, from the texts of rows. Blank ones at the end are left out. */
export function linesOf(rows: string[]) {
  const lines = rows
    .join('')
    .split('\n')
    .map((line) => line.trimEnd());
  return lines.slice(0, lines.findLastIndex(Boolean) + 1);
}

/** What a terminal shows: one emulator, and the state that it does not keep itself. */
export class Screen {
  readonly core: Core;
  readonly scrollbackRows: number;

  readonly #emulator: Terminal;
  readonly #otherKeys: () => number;
  readonly #chosenColours: () => string;
  #overflowed: boolean;

  constructor({ cols, rows, snapshot = '', overflowed = false }: Picture, options: ScreenOptions = {}) {
    const {
      scrollbackRows = SCROLLBACK_ROWS,
      colours = () => paletteOf('theme', 'dark'),
      answer = () => undefined,
    } = options;
    const emulator = new Terminal({
      ...emulationOptions,
      cols,
      rows,
      scrollback: scrollbackRows,
      windowOptions: { getWinSizeChars: true },
      logLevel: 'off',
    });
    emulator.loadAddon(new Unicode11Addon());
    emulator.unicode.activeVersion = UNICODE_VERSION;
    emulator.onData(answer);
    this.#emulator = emulator;
    this.core = coreOf(emulator);
    this.scrollbackRows = scrollbackRows;
    this.#overflowed = overflowed;
    this.#otherKeys = trackOtherKeys(emulator);
    this.#chosenColours = trackColours(emulator, colours, answer);
    ignoreHugeCounts(emulator);

    const onErased = () => {
      this.#overflowed = false;
      options.onScrollbackErased?.();
      return false;
    };
    emulator.parser.registerEscHandler({ final: 'c' }, onErased);
    emulator.parser.registerCsiHandler(
      { final: 'J' },
      ([part]) => part === ERASE_SCROLLBACK && !this.isAlternate && onErased(),
    );
    this.write(Buffer.from(snapshot));
  }

  get size(): Size {
    return { cols: this.core.cols, rows: this.core.rows };
  }

  get isAlternate() {
    return this.core.buffer === this.core.buffers.alt;
  }

  /** Rows of scrollback. */
  get depth() {
    return this.core.buffers.normal.ybase;
  }

  get overflowed() {
    return this.#overflowed || this.depth >= this.scrollbackRows;
  }

  /** Whether enough plain lines, written now, would replace every row. An open link lives only as long as its rows. */
  get scrollsWhole() {
    const { buffer, rows, _inputHandler: input } = this.core;
    const isPlain = input._parser.currentState === 0 && !input._curAttrData.extended?.urlId;
    return buffer.scrollTop === 0 && buffer.scrollBottom === rows - 1 && isPlain;
  }

  write(bytes: Uint8Array) {
    writeNow(this.#emulator, bytes);
  }

  resize({ cols, rows }: Size) {
    this.#overflowed = this.overflowed;
    this.#emulator.resize(cols, rows);
    // An unused alternate screen would keep its old height as a scrollback, and later lose rows.
    if (!this.isAlternate) this.core.buffers.alt.clear();
  }

  scrollback(render: Render, count = this.depth) {
    return renderRows(this.core, this.core.buffers.normal, 0, count, render);
  }

  /** Removes all but the last `kept` rows of the scrollback, and returns them. */
  takeScrollback(render: Render, kept: number) {
    const rows = this.scrollback(render, this.depth - kept);
    if (rows.length > 0) dropOldestRows(this.core.buffers.normal, rows.length);
    return rows;
  }

  /** The part of a snapshot that follows the scrollback. */
  present() {
    const otherKeys = this.#otherKeys();
    return drawPresent(this.core) + this.#chosenColours() + (otherKeys ? `\x1b[>4;${otherKeys}m` : '');
  }

  /** Output that brings a blank terminal of this size to the present state. */
  snapshot() {
    return [...this.scrollback(drawRow), this.present()].join('');
  }

  picture(): Picture {
    return { ...this.size, snapshot: this.snapshot(), overflowed: this.overflowed };
  }

  /** The texts of the rows that follow the scrollback: the normal screen's, then those of an alternate one. */
  texts() {
    const { normal, alt } = this.core.buffers;
    if (!this.isAlternate) return this.#textsOf(normal);
    return [...linesOf(this.#textsOf(normal)).map((line) => `${line}\n`), ...this.#textsOf(alt)];
  }

  lines(extent: 'screen' | 'all') {
    return linesOf(
      extent === 'all' ? this.scrollback(textOfRow).concat(this.texts()) : this.#textsOf(this.core.buffer),
    );
  }

  dispose() {
    this.#emulator.dispose();
  }

  #textsOf(grid: Grid) {
    return renderRows(this.core, grid, grid.ybase, grid.lines.length, textOfRow);
  }
}
