import { MAX_COLS, MAX_ROWS } from '../../../contract/limits.ts';
import type { Size } from '../../../contract/terminal.ts';
import { SCROLLBAR_WIDTH, type Theme } from './theme.ts';

/** `width` and `height` are as large as the terminal may be. A footer may leave only `openHeight` of that in sight. */
export type Room = { width: number; height: number; openHeight: number };

export const sizeFor = ({ width, height }: Room, { cell }: Theme): Size => ({
  cols: Math.max(2, Math.min(MAX_COLS, Math.floor((width - SCROLLBAR_WIDTH) / cell.width))),
  rows: Math.max(1, Math.min(MAX_ROWS, Math.floor(height / cell.height))),
});

/**
 * Keeps what matters in sight without resizing the program. A grid that another viewer made larger than the room
 * is scaled down, and under a footer it slides up, as far as the cursor or the last text needs.
 */
export function frame(room: Room, { cell }: Theme, { cols, rows }: Size, texts: string[], cursorY = 0) {
  const scale = Math.min(1, room.width / (cols * cell.width), room.height / (rows * cell.height));
  const used = Math.max(cursorY, texts.findLastIndex(Boolean)) + 1;
  const rowHeight = cell.height * scale;
  const hidden = Math.max(0, Math.ceil(used - room.openHeight / rowHeight - 0.01));
  return { scale, transform: `translateY(${-hidden * rowHeight}px) scale(${scale})` };
}
