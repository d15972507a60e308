/** Finding lines in a terminal's history. Plain output is read as text; output that moves the cursor is emulated. */
import { beginsInAlternate, pieces, renderRange, type History } from './history.ts';
import { textOfRow } from './rows.ts';
import { linesOf } from './screen.ts';
import { SEQUENCES, STYLES } from './sequences.ts';

const BLOCK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;
const MAX_MATCH_CHARS = 400;

/** In output without styles, what may write over other text or move it. */
const REDRAWING = /[\x1b\x08]|\r(?![\r\n]|$)/;

/** All up to the last sequence that erases the scrollback. */
const ERASED = /^[^]*\x1b(?:\[3J|c)/;

const patternFor = (text: string) => new RegExp(text.replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`), 'iu');

/** The block that ends at `end`. It starts with a line, or in an endless line `overlap` bytes into the block before it. */
async function blockBefore(history: History, end: number, overlap: number) {
  const start = Math.max(history.start, end - BLOCK_BYTES);
  const parts: Buffer[] = [];
  for await (const { bytes } of pieces(history, start, end)) parts.push(bytes);
  const bytes = Buffer.concat(parts);
  if (start === history.start) return { from: start, bytes, nextEnd: start };
  const cut = bytes.subarray(0, BLOCK_BYTES / 2).indexOf(NEWLINE) + 1;
  return { from: start + cut, bytes: bytes.subarray(cut), nextEnd: start + (cut || overlap) };
}

/** The output since the scrollback was last erased, without sequences, newest block first. One of them holds `text` whole, if the output does. */
export async function* writtenBlocks(history: History, text: string) {
  const breaks = text.split('\n').length - 1;
  let following = '';
  for (let end = history.end; end > history.start;) {
    const { bytes, nextEnd } = await blockBefore(history, end, Buffer.byteLength(text) - 1);
    const block = bytes.toString();
    const kept = block.replace(ERASED, '');
    const written = kept.replace(SEQUENCES, '').replaceAll('\r\n', '\n');
    yield written + following;
    if (kept.length < block.length) return;
    following = written.split('\n', breaks).join('\n');
    end = nextEnd;
  }
}

/** The kept lines that hold `query` in any case, newest first. */
export async function* matchingLines(history: History, query: string, signal: AbortSignal) {
  const pattern = patternFor(query);
  let inAlternate = false;

  for (let end = history.end; end > history.start;) {
    signal.throwIfAborted();
    const { from, bytes, nextEnd } = await blockBefore(history, end, Buffer.byteLength(query) - 1);
    const text = bytes.toString().replace(STYLES, '');
    const redraws = REDRAWING.test(text);
    if (redraws) inAlternate = await beginsInAlternate(history, from, end, inAlternate);

    let lines: string[] = [];
    if (!redraws && !inAlternate) {
      if (pattern.test(text)) lines = text.split('\n');
    } else if (mayShow(text, query, end === history.end)) {
      const { rows, lastScreen } = await renderRange(history, { from, end, inAlternate }, textOfRow);
      lines = linesOf(rows.concat(lastScreen));
    }
    for (const line of lines.toReversed()) {
      const at = line.search(pattern);
      const excerptAt = Math.max(0, at - MAX_MATCH_CHARS / 2);
      if (at >= 0) yield line.slice(excerptAt, excerptAt + MAX_MATCH_CHARS + query.length).trim();
    }
    end = nextEnd;
  }
}

/**
 * Emulating is slow, so it is spared where a word was never written whole. In an edited line,
 * and on a screen that may still be showing, it is enough that each of its letters was.
 */
function mayShow(text: string, query: string, isNewest: boolean) {
  const written = text.replace(SEQUENCES, '');
  const parts = query.match(isNewest || written.includes('\b') ? /\S/gu : /\S+/g) ?? [];
  return [...new Set(parts)].every((part) => patternFor(part).test(written));
}
