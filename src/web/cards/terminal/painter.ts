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

const faceOf = ([, , , , , style]: Run) =>
  `${style & STYLE.italic ? 'italic' : ''} ${style & STYLE.bold ? 'bold' : ''}`;

function textOf(runs: Run[]) {
  let line = '';
  let end = 0;
  for (const [x, cells, text] of runs) {
    line += ' '.repeat(x - end) + (text || ' '.repeat(cells));
    end = x + cells;
  }
  return line.trimEnd();
}

/** `zoom` is the card's size on the screen over its own. */
export type Conditions = { room: Room; theme: Theme; inks: Inks; zoom: number };

export function createPainter(canvas: HTMLCanvasElement) {
  const pen = canvas.getContext('2d', { alpha: false }) as CanvasRenderingContext2D;
  let shown: (Preview & { theme: Theme }) | undefined;

  function write(run: Run, y: number, { theme: { cell }, inks }: Conditions) {
    const [x, cells, text, , , style] = run;
    const ink = inks(run);
    const top = y * cell.height;
    const cellsEach = style & STYLE.wide ? 2 : 1;
    let column = x;
    for (const { 0: piece, groups } of text.matchAll(PIECES)) {
      pen.fillStyle = SHAPE.test(piece) ? ink.shape : ink.text;
      if (piece.trim()) pen.fillText(piece, column * cell.width, top + cell.baseline);
      column += groups?.ascii ? piece.length : cellsEach;
    }
    if (style & STYLE.underline) pen.fillRect(x * cell.width, top + cell.baseline + 1, cells * cell.width, 1);
    if (style & STYLE.strikethrough) pen.fillRect(x * cell.width, top + cell.height / 2, cells * cell.width, 1);
  }

  /** Each row has whole pixels to itself, so painting a band of them again leaves no trace in its neighbours. */
  function paintBand({ size, rows, cursor }: Preview, first: number, end: number, conditions: Conditions) {
    const { cell, background, foreground, fontSize, fontFamily } = conditions.theme;
    const [across, down] = [canvas.width / size.cols, canvas.height / size.rows];
    function pixelsOf(x: number, y: number, cells: number, lines: number) {
      const [left, top] = [Math.round(x * across), Math.round(y * down)];
      return [left, top, Math.round((x + cells) * across) - left, Math.round((y + lines) * down) - top] as const;
    }
    const runs = rows.slice(first, end).flatMap((row, index) => row.map((run) => ({ run, y: first + index })));

    pen.save();
    pen.beginPath();
    pen.rect(...pixelsOf(0, first, size.cols, end - first));
    pen.clip();
    pen.fillStyle = background;
    pen.fillRect(0, 0, canvas.width, canvas.height);
    for (const { run, y } of runs) {
      const { fill } = conditions.inks(run);
      if (!fill) continue;
      pen.fillStyle = fill;
      pen.fillRect(...pixelsOf(run[0], y, run[1], 1));
    }

    pen.scale(across / cell.width, down / cell.height);
    // Setting a font is dear, so each is set once.
    for (const [face, group] of Map.groupBy(runs, ({ run }) => faceOf(run))) {
      pen.font = `${face} ${fontSize}px ${fontFamily}`;
      for (const { run, y } of group) write(run, y, conditions);
    }
    pen.strokeStyle = foreground;
    if (cursor)
      pen.strokeRect(cursor.x * cell.width + 0.5, cursor.y * cell.height + 0.5, cell.width - 1, cell.height - 1);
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
        // This turns ligatures off.
        pen.textRendering = 'optimizeSpeed';
      }
      canvas.style.transform = `${transform} scale(${1 / density})`;
      const stale = rows.map((runs, y) => runs !== shown?.rows[y] || y === cursor?.y || y === shown.cursor?.y);
      for (const [y, isStale] of stale.entries()) {
        if (isStale && !stale[y - 1]) paintBand(preview, y, [...stale, false].indexOf(false, y), conditions);
      }
      shown = { ...preview, theme };
      return texts;
    },
    /** Gives the pixels back. */
    clear() {
      shown = undefined;
      canvas.width = canvas.height = 0;
    },
  };
}
