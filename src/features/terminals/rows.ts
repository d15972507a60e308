/** One row of an emulator: as spans of one style, and as the output that draws it again. */
import { BG, COLOUR, CONTENT, FG, underlineStyleOf, type Core, type Pen, type Row } from './emulator-internals.ts';

/** Room for any real emoji or stack of accents. */
const MAX_CELL_CHARS = 32;

/** Neighbouring characters with one pen and one width. An empty cell is a space, with only its background. */
export type Span = Pen & { x: number; cells: number; width: number; text: string };

const isEmpty = (row: Row, x: number) => (row._data[x * 3] ?? 0) === 1 << CONTENT.widthShift;
const backgroundAt = (row: Row, x: number) => (row._data[x * 3 + 2] ?? 0) & COLOUR.all;
export const widthAt = (row: Row, x: number) => (row._data[x * 3] ?? 0) >> CONTENT.widthShift;

/** Where the empty cells with this background begin that reach the end of the row. */
export function contentEnd(row: Row, cols: number, background = 0) {
  let end = cols;
  while (end > 0 && isEmpty(row, end - 1) && backgroundAt(row, end - 1) === background) end--;
  return end > 0 && end < cols && widthAt(row, end - 1) === 2 ? end + 1 : end;
}

export function spansOf(row: Row, from: number, end: number) {
  const data = row._data;
  const spans: Span[] = [];
  let span: Span | undefined;
  for (let x = from; x < end;) {
    const content = data[x * 3] ?? 0;
    const isWritten = (content & CONTENT.any) !== 0 && x + (content >> CONTENT.widthShift) <= end;
    const width = isWritten ? content >> CONTENT.widthShift : 1;
    const fg = isWritten ? (data[x * 3 + 1] ?? 0) : 0;
    const bg = isWritten ? (data[x * 3 + 2] ?? 0) : backgroundAt(row, x);
    const extended = bg & BG.extended ? row._extendedAttrs[x] : undefined;
    if (!span || span.fg !== fg || span.bg !== bg || span.extended !== extended || span.width !== width || !width)
      spans.push((span = { fg, bg, extended, x, cells: 0, width, text: '' }));

    if (!isWritten) span.text += ' ';
    else if (content & CONTENT.combined) span.text += row._combined[x]?.slice(0, MAX_CELL_CHARS) ?? ' ';
    else span.text += String.fromCodePoint(content & CONTENT.codePoint);
    span.cells += width || 1;
    x += width || 1;
  }
  return spans;
}

const FG_CODES = [
  [FG.bold, 1],
  [FG.blink, 5],
  [FG.inverse, 7],
  [FG.hidden, 8],
  [FG.struck, 9],
] as const;
const BG_CODES = [
  [BG.dim, 2],
  [BG.italic, 3],
  [BG.overline, 53],
] as const;

/** `base` is 30 for the text, 40 for the background and 50 for the underline. */
function colourCodes(word: number, base: number) {
  const mode = word & COLOUR.mode;
  if (mode === 0) return '';
  if (mode === COLOUR.of16) return `;${base + (word & 7) + (word & 8 ? 60 : 0)}`;
  if (mode === COLOUR.of256) return `;${base + 8};5;${word & 255}`;
  return `;${base + 8};2;${(word >> 16) & 255};${(word >> 8) & 255};${word & 255}`;
}

const PLAIN = '\x1b[0m';

/** Sets the colours and attributes from nothing. */
export function styleOf({ fg, bg, extended }: Pen) {
  if (fg === 0 && bg === 0) return PLAIN;
  let codes = colourCodes(fg, 30) + colourCodes(bg, 40);
  for (const [flag, code] of FG_CODES) if (fg & flag) codes += `;${code}`;
  for (const [flag, code] of BG_CODES) if (bg & flag) codes += `;${code}`;
  if (fg & FG.underline) {
    const ext = bg & BG.extended && extended && !extended.urlId ? extended.ext : 0;
    codes += (underlineStyleOf(ext) > 1 ? `;4:${underlineStyleOf(ext)}` : ';4') + colourCodes(ext, 50);
  }
  return `\x1b[0${codes}m${bg & BG.guarded ? '\x1b[1"q' : ''}`;
}

/** Opens the pen's link, if it has one. */
export function linkOf({ bg, extended }: Pen, core: Core) {
  const link = bg & BG.extended && extended?.urlId ? core._oscLinkService.getLinkData(extended.urlId) : undefined;
  return link ? `\x1b]8;${link.id ? `id=${link.id}` : ''};${link.uri}\x1b\\` : '';
}

/** Begins and ends with the plain pen. */
export function drawSpans(spans: Span[], core: Core) {
  let drawn = '';
  let style = PLAIN;
  for (const span of spans) {
    const [next, link] = [styleOf(span), linkOf(span, core)];
    // A sequence before an accent that stands alone keeps it from joining its neighbour.
    if (next !== style || span.width === 0) drawn += style = next;
    drawn += link ? `${link}${span.text}\x1b]8;;\x1b\\` : span.text;
  }
  return style === PLAIN ? drawn : drawn + PLAIN;
}

/** Draws a row and moves on to `next`. Wrapped rows are left to wrap again, so they suit any width. */
export function drawRow(row: Row, next: Row | undefined, core: Core) {
  const cols = Math.min(row.length, core.cols);
  if (next?.isWrapped) {
    const leftForWide =
      widthAt(next, 0) === 2 && isEmpty(row, cols - 1) && backgroundAt(row, cols - 1) === backgroundAt(next, 0);
    return drawSpans(spansOf(row, 0, leftForWide ? cols - 1 : cols), core);
  }
  const bg = backgroundAt(row, cols - 1);
  const end = Math.max(contentEnd(row, cols, bg), row.isWrapped ? 1 : 0);
  // A row that a wrap brought in is filled with the background of its first character.
  const erases = end < cols && (bg !== 0 || (row.isWrapped && backgroundAt(row, 0) !== 0));
  const rest = erases ? `${styleOf({ fg: 0, bg })}\x1b[K${PLAIN}` : '';
  return drawSpans(spansOf(row, 0, end), core) + rest + (next ? '\r\n' : '');
}

/** A row's text, with a line break unless it goes on in `next`. */
export const textOfRow = (row: Row, next: Row | undefined) =>
  row.translateToString(true) + (next?.isWrapped ? '' : '\n');

export type Render = typeof drawRow;
