/** A terminal as rows of styled text, for painting with no emulator. */
import type { Size } from './terminal.ts';

export const PREVIEW_HZ = { min: 2, max: 10 };

/** A colour is `DEFAULT_COLOUR`, an index of the 256-colour palette, or `RGB` plus 0xRRGGBB. */
export const DEFAULT_COLOUR = -1;
export const RGB = 0x1_00_00_00;

/** With `inverse` the painter swaps the colours. In a `wide` run each character takes two cells. */
export const STYLE = { bold: 1, dim: 2, italic: 4, underline: 8, inverse: 16, strikethrough: 32, wide: 64 };

/** Cells of one style, from column `x` on. Cells that no run covers are blank. */
export type Run = [x: number, cells: number, text: string, foreground: number, background: number, style: number];

/** Absent while it is hidden. */
type Cursor = { x: number; y: number };

/** Only the rows that differ from the last frame; all of them in the first, and after a change of size. */
export type PreviewChange = { size: Size; cursor?: Cursor; changed: [y: number, runs: Run[]][] };

export type Preview = { size: Size; cursor?: Cursor; rows: Run[][] };

/** A row that has not changed keeps its identity. */
export function applyChange(before: Preview | undefined, { size, cursor, changed }: PreviewChange): Preview {
  const rows = Array.from({ length: size.rows }, (_, y) => before?.rows[y] ?? []);
  for (const [y, runs] of changed) rows[y] = runs;
  return { size, cursor, rows };
}
