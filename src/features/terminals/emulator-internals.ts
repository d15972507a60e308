/** Everything that we take from xterm.js beyond its public API. Its version is pinned, and screen.test.ts checks these. */
import type { Terminal } from '@xterm/headless';

/** Colours and attributes, packed into two words. `extended` counts only with `BG.extended`. */
export type Pen = { fg: number; bg: number; extended?: { ext: number; urlId: number } };

export const CONTENT = { codePoint: 0x1f_ff_ff, combined: 0x20_00_00, any: 0x3f_ff_ff, widthShift: 22 };
export const COLOUR = { all: 0x3_ff_ff_ff, mode: 0x3_00_00_00, of16: 0x1_00_00_00, of256: 0x2_00_00_00 };
export const FG = {
  inverse: 2 ** 26,
  bold: 2 ** 27,
  underline: 2 ** 28,
  blink: 2 ** 29,
  hidden: 2 ** 30,
  struck: 2 ** 31,
};
export const BG = { italic: 2 ** 26, dim: 2 ** 27, extended: 2 ** 28, guarded: 2 ** 29, overline: 2 ** 30 };
export const underlineStyleOf = (ext: number) => (ext >> 26) & 7;

export type Row = {
  /** For each cell: its content, `fg` and `bg`. */
  _data: Uint32Array;
  _combined: Record<number, string>;
  _extendedAttrs: Record<number, Pen['extended']>;
  length: number;
  /** It goes on from the row above. */
  isWrapped: boolean;
  translateToString(trimRight: boolean): string;
};

export type Grid = {
  lines: { length: number; get(index: number): Row; trimStart(count: number): void };
  /** Rows of scrollback. */
  ybase: number;
  ydisp: number;
  /** Equal to the width while a wrap is pending. */
  x: number;
  y: number;
  scrollTop: number;
  scrollBottom: number;
  tabs: Record<number, boolean | undefined>;
  clear(): void;
  markers: unknown[];
  savedX: number;
  savedY: number;
  savedCurAttrData: Pen;
  savedCharsets: (object | undefined)[];
  savedGlevel: number;
  savedOriginMode: boolean;
  savedWraparoundMode: boolean;
};

export type Core = {
  cols: number;
  rows: number;
  buffer: Grid;
  buffers: { normal: Grid; alt: Grid };
  _inputHandler: {
    parse(data: Uint8Array): void;
    _curAttrData: Pen;
    _windowTitle: string;
    /** 0 between sequences. */
    _parser: { currentState: number };
  };
  _charsetService: { charsets: (object | undefined)[]; glevel: number };
  _oscLinkService: { getLinkData(id: number): { id?: string; uri: string } | undefined };
  optionsService: { rawOptions: { convertEol: boolean } };
  mouseStateService: { activeProtocol: string; activeEncoding: string };
  coreService: {
    isCursorHidden: boolean;
    modes: { insertMode: boolean };
    decPrivateModes: Record<string, boolean | string | undefined>;
    kittyKeyboard: { flags: number; mainFlags: number; altFlags: number; mainStack: number[]; altStack: number[] };
  };
};

export const coreOf = (emulator: Terminal) => (emulator as unknown as { _core: Core })._core;

/** The public `write` parses later, which would leave a screen's offset behind its content. */
export function writeNow(emulator: Terminal, bytes: Uint8Array) {
  coreOf(emulator)._inputHandler.parse(bytes);
}

export function dropOldestRows(grid: Grid, count: number) {
  grid.lines.trimStart(count);
  grid.ydisp = grid.ybase -= count;
  grid.savedY -= count;
}
