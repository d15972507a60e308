/** Output that brings a blank terminal to an emulator's state. xterm.js's own addon loses links and half the modes. */
import { Terminal } from '@xterm/headless';
import { coreOf, writeNow, type Core, type Grid } from './emulator-internals.ts';
import { drawRow, drawSpans, linkOf, spansOf, styleOf, widthAt, type Render } from './rows.ts';

const MODES = {
  applicationCursorKeys: '\x1b[?1h',
  applicationKeypad: '\x1b=',
  reverseWraparound: '\x1b[?45h',
  sendFocus: '\x1b[?1004h',
  bracketedPasteMode: '\x1b[?2004h',
  synchronizedOutput: '\x1b[?2026h',
  colorSchemeUpdates: '\x1b[?2031h',
};
const MOUSE: Record<string, number> = { X10: 9, VT200: 1000, DRAG: 1002, ANY: 1003, SGR: 1006, SGR_PIXELS: 1016 };
const BLINKING_CURSORS: Record<string, number> = { block: 1, underline: 3, bar: 5 };
const TAB_WIDTH = 8;

/** Undoes all that a saved cursor holds, and goes home. */
const PLAIN_STATE = '\x1b[0m\x1b[?6l\x1b[?7h\x1b(B\x1b)B\x1b*B\x1b+B\x0f';

/** The emulator keeps a character set's table and not its name, so each is selected once to learn which is which. */
const CHARSET_NAMES = (() => {
  const probe = new Terminal({ cols: 2, rows: 1 });
  const names = new Map<object | undefined, string>();
  for (const name of '0A4CRQKYEZH=B') {
    writeNow(probe, Buffer.from(`\x1b(${name}`));
    names.set(coreOf(probe)._charsetService.charsets[0], name);
  }
  probe.dispose();
  return names;
})();

const when = (condition: unknown, output: string) => (condition ? output : '');
const moveTo = (x: number, y: number) => `\x1b[${y + 1};${x + 1}H`;

export function renderRows(core: Core, { lines }: Grid, from: number, end: number, render: Render) {
  const rows: string[] = [];
  for (let y = from; y < end; y++)
    rows.push(render(lines.get(y), y + 1 < lines.length ? lines.get(y + 1) : undefined, core));
  return rows;
}

const drawScreen = (core: Core, grid: Grid) => renderRows(core, grid, grid.ybase, grid.lines.length, drawRow).join('');

function charsets(tables: (object | undefined)[], level: number) {
  const chosen = tables.map((table, slot) => when(table, `\x1b${'()*+'[slot]}${CHARSET_NAMES.get(table)}`));
  return chosen.join('') + (['', '\x0e', '\x1bn', '\x1bo'][level] ?? '');
}

/** Takes on the saved cursor's state, saves it, and is plain again. */
function savedCursor(grid: Grid) {
  return [
    when(grid.savedOriginMode, '\x1b[?6h') + when(!grid.savedWraparoundMode, '\x1b[?7l'),
    charsets(grid.savedCharsets, grid.savedGlevel),
    styleOf(grid.savedCurAttrData) + moveTo(grid.savedX, Math.max(grid.savedY - grid.ybase, 0)),
    `\x1b7${PLAIN_STATE}`,
  ].join('');
}

function tabStops({ tabs }: Grid, cols: number) {
  const columns = Array.from({ length: cols }, (_, x) => x);
  if (columns.every((x) => Boolean(tabs[x]) === (x % TAB_WIDTH === 0))) return '';
  return `\x1b[3g${columns.map((x) => when(tabs[x], `\x1b[${x + 1}G\x1bH`)).join('')}`;
}

/** The kitty keyboard protocol's stack, with the flags in force last. */
const keyboard = (stack: number[]) =>
  stack.map((flags, at) => (at ? `\x1b[>${flags}u` : when(flags, `\x1b[=${flags};1u`))).join('');

const region = ({ scrollTop, scrollBottom }: Grid, rows: number) =>
  when(scrollTop > 0 || scrollBottom < rows - 1, `\x1b[${scrollTop + 1};${scrollBottom + 1}r`);

/** The only way to a pending wrap is to write the last character again. */
function cursor(core: Core) {
  const { x, y, ybase, lines, scrollTop } = core.buffer;
  const { origin } = core.coreService.decPrivateModes;
  const row = lines.get(ybase + y);
  const at = x < core.cols ? x : core.cols - (widthAt(row, core.cols - 2) === 2 ? 2 : 1);
  return [
    when(origin, '\x1b[?6h'),
    moveTo(at, origin ? Math.max(y - scrollTop, 0) : y),
    when(x >= core.cols, drawSpans(spansOf(row, at, core.cols), core)),
  ].join('');
}

function modes(core: Core) {
  const { coreService, mouseStateService: mouse, _charsetService: chosen, _inputHandler: input } = core;
  const { wraparound, cursorStyle, cursorBlink, ...others } = coreService.decPrivateModes;
  const shape = BLINKING_CURSORS[String(cursorStyle)];
  return [
    ...Object.entries(MODES).map(([name, output]) => when(others[name], output)),
    ...[MOUSE[mouse.activeProtocol], MOUSE[mouse.activeEncoding]].map((mode) => when(mode, `\x1b[?${mode}h`)),
    when(!wraparound, '\x1b[?7l'),
    when(coreService.isCursorHidden, '\x1b[?25l'),
    when(coreService.modes.insertMode, '\x1b[4h'),
    when(core.optionsService.rawOptions.convertEol, '\x1b[20h'),
    shape ? `\x1b[${cursorBlink ? shape : shape + 1} q` : '',
    when(input._windowTitle, `\x1b]2;${input._windowTitle}\x07`),
    charsets(chosen.charsets, chosen.glevel),
    styleOf(input._curAttrData) + linkOf(input._curAttrData, core),
  ].join('');
}

/** All but the scrollback, which goes before it. */
export function drawPresent(core: Core) {
  const { normal, alt } = core.buffers;
  const { flags, mainFlags, altFlags, mainStack, altStack } = core.coreService.kittyKeyboard;
  const isAlternate = core.buffer === alt;
  const settle = (grid: Grid) => tabStops(grid, core.cols) + savedCursor(grid) + region(grid, core.rows);
  const main = drawScreen(core, normal) + keyboard([...mainStack, isAlternate ? mainFlags : flags]);
  const altKeyboard = keyboard([...altStack, isAlternate ? flags : altFlags]);

  const screens = isAlternate
    ? [
        // Entering the alternate screen saves the cursor again.
        `${settle(normal)}\x1b8\x1b[?1049h${PLAIN_STATE}`,
        `\x1b[2J${drawScreen(core, alt)}${altKeyboard}${settle(alt)}`,
      ]
    : [when(altKeyboard, `\x1b[?47h${altKeyboard}\x1b[?47l`), settle(normal)];
  return main + screens.join('') + cursor(core) + modes(core);
}
