/** Generated terminal output, and an emulator's state in a form that can be compared. */
import fc from 'fast-check';
import { BG, COLOUR, CONTENT, FG, underlineStyleOf } from '../../src/features/terminals/emulator-internals.ts';

const csi = (...finals: string[]) => fc.constantFrom(...finals).map((final) => `\x1b[${final}`);
const small = fc.nat(9);

const text = fc.constantFrom('a', 'word ', 'a longer run of text', '漢', '漢字かな', 'e\u0301', '😀', 'lqk', '\t');
const style = csi(
  ...'0 1 2 3 4 4:3 4;58;5;9 5 7 9 22 24 31 39 44 49 53 97 38;5;200 48;2;1;2;3 '.split(' ').map((code) => `${code}m`),
);

/** What only writes on the cursor's row and moves down. */
export const flowing = fc.oneof(text, style, fc.constantFrom('\r\n', '\r\n', '\n', '\r', '\b', '\x1b[K', '\x1b[1K'));

const motion = fc.oneof(
  fc.tuple(small, small, fc.constantFrom('H', 'r')).map(([a, b, final]) => `\x1b[${a};${b}${final}`),
  fc.tuple(small, fc.constantFrom(...'ABCDGJKLMPSTX@b'.split(''))).map(([count, final]) => `\x1b[${count}${final}`),
  fc.constantFrom('\x1b7', '\x1b8', '\x1bM', '\x1bH', '\x1b[3g'),
);

const mode = fc.oneof(
  fc
    .tuple(
      fc.constantFrom(1, 6, 7, 25, 45, 66, 1000, 1003, 1004, 1006, 1049, 2004, 2026, 2031),
      fc.constantFrom('h', 'l'),
    )
    .map(([number, final]) => `\x1b[?${number}${final}`),
  csi('4h', '4l', '20h', '5 q', '2 q', '0 q', '>1u', '>5u', '<u', '=3;1u', '>4;2m', '>4m'),
  fc.constantFrom('\x1b(0', '\x1b(B', '\x1b)A', '\x0e', '\x0f', '\x1b]2;title\x07', '\x1b]11;#102030\x1b\\'),
  fc.constantFrom('\x1b]8;;https://example.com/\x1b\\link', '\x1b]8;id=7;file:///a\x07', '\x1b]8;;\x1b\\'),
);

export const anyOutput = fc.oneof({ arbitrary: flowing, weight: 4 }, motion, mode);
export const joined = (piece, maxLength = 60) =>
  fc.array<string>(piece, { maxLength, size: 'max' }).map((all) => all.join(''));
export const size = fc.record({ cols: fc.integer({ min: 4, max: 14 }), rows: fc.integer({ min: 2, max: 6 }) });

function penOf(core, fg: number, bg: number, extended) {
  const link = bg & BG.extended ? core._oscLinkService.getLinkData(extended.urlId)?.uri : undefined;
  const underline = fg & FG.underline && bg & BG.extended && !extended.urlId ? extended.ext : 0;
  return [fg >>> 0, bg & ~BG.extended, underline & COLOUR.all, Math.max(underlineStyleOf(underline), 1), link].join();
}

/** An empty cell counts as a space. */
function rowOf(core, row) {
  const cells = [];
  for (let x = 0; x < core.cols; x++) {
    const [content, fg, bg] = row._data.subarray(x * 3);
    const width = content >> CONTENT.widthShift;
    const isWritten = content & CONTENT.any && x + width <= core.cols;
    cells.push(
      isWritten
        ? row.getString(x) + penOf(core, fg, bg, row._extendedAttrs[x])
        : ` ${penOf(core, 0, bg & COLOUR.all, {})}`,
    );
    if (isWritten && width === 2) x++;
  }
  return cells.join('|');
}

function gridOf(core, grid) {
  const rows = Array.from({ length: grid.lines.length }, (_, y) => grid.lines.get(y));
  const slots = [0, 1, 2, 3];
  return {
    rows: rows.map((row, y) => `${y > 0 && row.isWrapped ? 'wrapped ' : ''}${rowOf(core, row)}`),
    region: [grid.scrollTop, grid.scrollBottom],
    tabs: Object.keys(grid.tabs).filter((x) => Number(x) < core.cols),
    saved: [
      Math.min(grid.savedX, core.cols - 1),
      Math.min(Math.max(grid.savedY - grid.ybase, 0), core.rows - 1),
      grid.savedCurAttrData.fg,
      grid.savedCurAttrData.bg & ~BG.extended,
      slots.map((slot) => grid.savedCharsets[slot]),
      grid.savedGlevel,
      grid.savedOriginMode,
      grid.savedWraparoundMode,
    ],
  };
}

export function stateOf({ core, isAlternate }) {
  const { buffer, buffers, coreService, mouseStateService: mouse, _inputHandler: input, _charsetService: sets } = core;
  const { flags, mainFlags, altFlags, mainStack, altStack } = coreService.kittyKeyboard;
  const { fg, bg, extended } = input._curAttrData;
  return {
    normal: gridOf(core, buffers.normal),
    alternate: isAlternate && gridOf(core, buffers.alt),
    cursor: [buffer.x, buffer.y, coreService.isCursorHidden],
    pen: penOf(core, fg, bg, extended),
    modes: [coreService.modes, coreService.decPrivateModes, core.optionsService.rawOptions.convertEol],
    mouse: [mouse.activeProtocol, mouse.activeEncoding],
    keyboard: [flags, isAlternate ? mainFlags : altFlags, mainStack, altStack],
    charsets: [sets.glevel, [0, 1, 2, 3].map((slot) => sets.charsets[slot])],
    title: input._windowTitle,
  };
}
