/** A terminal painted from its preview, with no emulator. Each card has its own canvas, so cards stack as ever. */
import { STYLE, type Preview, type Run } from '../../../contract/preview.ts';
import { frame, type Room } from './framing.ts';
import type { Inks } from './inks.ts';
import type { Theme } from './theme.ts';

/** Browsers refuse much larger canvases, and a card that large is given an emulator anyway. */
const MAX_SIDE_PIXELS = 4096;

/** A stretch of ASCII, whose letters are one cell apart by themselves, or else one character with its accents. */
const PIECES = /(?<ascii>[ -~]+(?![\p{M}\p{Cf}]))|.[\p{M}\p{Cf}]*/gsu;
const SHAPE = /^[\u2500-\u259f\ue0a4-\ue0d6]/;

function textOf(runs: Run[]) {
  let [line, end] = ['', 0];
  for (const [x, cells, text] of runs)
    [line, end] = [line + ' '.repeat(x - end) + (text || ' '.repeat(cells)), x + cells];
  return line.trimEnd();
}

/** `zoom` is the card's size on the screen over its own. */
export type Conditions = { room: Room; theme: Theme; inks: Inks; zoom: number };

export function createPainter(canvas: HTMLCanvasElement) {
  const pen = canvas.getContext('2d', { alpha: false }) as CanvasRenderingContext2D;
  let shown: (Preview & { theme: Theme }) | undefined;
  let font = '';

  function write(run: Run, top: number, { theme, inks }: Conditions) {
    const [x, cells, text, , , style] = run;
    const { cell, fontSize, fontFamily } = theme;
    const ink = inks(run);
    const wanted = `${style & STYLE.italic ? 'italic ' : ''}${style & STYLE.bold ? 'bold ' : ''}${fontSize}px ${fontFamily}`;
    if (font !== wanted) pen.font = font = wanted;
    let column = x;
    for (const { 0: piece, groups } of text.matchAll(PIECES)) {
      pen.fillStyle = SHAPE.test(piece) ? ink.shape : ink.text;
      if (piece.trim()) pen.fillText(piece, column * cell.width, top + cell.baseline);
      column += groups?.ascii ? piece.length : style & STYLE.wide ? 2 : 1;
    }
    if (style & STYLE.underline) pen.fillRect(x * cell.width, top + cell.baseline + 1, cells * cell.width, 1);
    if (style & STYLE.strikethrough) pen.fillRect(x * cell.width, top + cell.height / 2, cells * cell.width, 1);
  }

  /** A row has whole pixels to itself, so painting it again leaves no trace in its neighbours. */
  function paintRow({ size, rows, cursor }: Preview, y: number, conditions: Conditions) {
    const { cell, background, foreground } = conditions.theme;
    const [across, down] = [canvas.width / (size.cols * cell.width), canvas.height / (size.rows * cell.height)];
    const edge = (row: number) => Math.round(row * cell.height * down) / down;
    const [top, height] = [edge(y), edge(y + 1) - edge(y)];
    function fill(colour: string, x: number, cells: number) {
      const [left, right] = [Math.round(x * cell.width * across), Math.round((x + cells) * cell.width * across)];
      pen.fillStyle = colour;
      pen.fillRect(left / across, top, (right - left) / across, height);
    }

    font = '';
    pen.save();
    pen.scale(across, down);
    pen.beginPath();
    pen.rect(0, top, size.cols * cell.width, height);
    pen.clip();
    fill(background, 0, size.cols);
    for (const run of rows[y] ?? []) {
      const colour = conditions.inks(run).fill;
      if (colour) fill(colour, run[0], run[1]);
    }
    for (const run of rows[y] ?? []) write(run, y * cell.height, conditions);
    pen.strokeStyle = foreground;
    if (cursor?.y === y) pen.strokeRect(cursor.x * cell.width + 0.5, top + 0.5, cell.width - 1, height - 1);
    pen.restore();
  }

  return {
    /** Paints what differs from the last time, and returns the text of each row. */
    paint(preview: Preview, conditions: Conditions) {
      const { room, theme, zoom } = conditions;
      const { size, rows, cursor } = preview;
      const texts = rows.map(textOf);
      const { scale, transform } = frame(room, theme, size, texts, cursor?.y);
      const [width, height] = [size.cols * theme.cell.width, size.rows * theme.cell.height];
      const density = Math.min(zoom * scale * devicePixelRatio, MAX_SIDE_PIXELS / Math.max(width, height));
      const pixels = { width: Math.round(width * density) || 1, height: Math.round(height * density) || 1 };
      const isSame = shown?.theme === theme && shown.size.cols === size.cols && shown.size.rows === size.rows;
      if (!isSame || canvas.width !== pixels.width || canvas.height !== pixels.height) {
        shown = undefined;
        Object.assign(canvas, pixels);
        Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
        // Any spacing at all turns ligatures off.
        pen.letterSpacing = '0.001px';
      }
      canvas.style.transform = transform;
      for (const [y, runs] of rows.entries()) {
        if (runs !== shown?.rows[y] || y === cursor?.y || y === shown.cursor?.y) paintRow(preview, y, conditions);
      }
      shown = { ...preview, theme };
      return texts;
    },
    /** Gives the pixels back. */
    clear() {
      shown = undefined;
      canvas.width = canvas.height = 0;
      canvas.removeAttribute('style');
    },
  };
}
