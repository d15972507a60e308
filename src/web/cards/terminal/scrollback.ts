/** An emulator's rows above the screen. It starts with a few hundred, and fetches older ones as they are wanted. */
import type { Terminal } from '@xterm/xterm';
import { MAX_DEPTH_ROWS } from '../../../contract/limits.ts';
import type { Scrollback } from '../../../contract/stream-frames.ts';
import type { Size } from '../../../contract/terminal.ts';
import { resize, writeNow } from './internals.ts';

/** Room for new output, above what a snapshot brings. */
const SPARE_ROWS = 5000;

/** Each fetch brings everything again, so it grows by a factor: all of them cost little more than the last. */
const GROWTH = 4;
const FIRST_FETCH_ROWS = 2000;

/** How far output may have moved the person's place between two snapshots. */
const MAX_DRIFT_ROWS = 5000;

const FULL_RESET = '\x1bc';

const textAt = ({ buffer }: Terminal, row: number) => buffer.active.getLine(row)?.translateToString().trimEnd();

export const shownTexts = (xterm: Terminal) =>
  Array.from({ length: xterm.rows }, (_, y) => textAt(xterm, xterm.buffer.active.viewportY + y) ?? '');

/** Returns a function that scrolls to the same text in a new snapshot. */
function markPlace(xterm: Terminal) {
  const above = xterm.buffer.active.baseY - xterm.buffer.active.viewportY;
  if (above === 0) return undefined;
  const texts = shownTexts(xterm).slice(0, above);
  return () => {
    const isAt = (top: number) => texts.every((text, y) => textAt(xterm, top + y) === text);
    const guess = Math.max(0, xterm.buffer.active.baseY - above);
    // Outwards from the guess: 0, +1, -1, +2, -2 and on.
    const near = Array.from({ length: 2 * MAX_DRIFT_ROWS }, (_, step) => guess + (step % 2 ? step + 1 : -step) / 2);
    xterm.scrollToLine(near.find((top) => top >= 0 && isAt(top)) ?? guess);
  };
}

export function keepScrollback(xterm: Terminal, request: (rows: number) => void) {
  let isCut = false;
  let isDrawing = false;
  let fetching: PromiseWithResolvers<void> | undefined;

  function hasMore() {
    const { type, baseY } = xterm.buffer.active;
    const isFull = baseY >= (xterm.options.scrollback ?? 0);
    return type === 'normal' && baseY > 0 && baseY < MAX_DEPTH_ROWS && (isCut || isFull);
  }

  /** Resolves when the next snapshot is drawn. */
  function deepen() {
    if (!fetching) request(Math.max(FIRST_FETCH_ROWS, xterm.buffer.normal.baseY * GROWTH));
    return (fetching ??= Promise.withResolvers()).promise;
  }

  xterm.onScroll(() => {
    const { viewportY, baseY } = xterm.buffer.active;
    if (!isDrawing && viewportY === 0 && baseY > 0 && hasMore()) void deepen();
  });

  return {
    hasMore,
    deepen,
    isDrawing: () => isDrawing,
    /** Replaces everything within one frame, and keeps the person's place. */
    draw(size: Size, { depth, more }: Scrollback, snapshot: Uint8Array) {
      writeNow(xterm, '');
      const returnToPlace = markPlace(xterm);
      isDrawing = true;
      isCut = more;
      writeNow(xterm, FULL_RESET);
      xterm.options.scrollback = depth + SPARE_ROWS;
      resize(xterm, size);
      writeNow(xterm, snapshot);
      returnToPlace?.();
      isDrawing = false;
      fetching?.resolve();
      fetching = undefined;
    },
  };
}

export type History = ReturnType<typeof keepScrollback>;
