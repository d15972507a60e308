/** Finding lines in a terminal's history. Plain output is read as text; output that moves the cursor is emulated. */
import { BLOCK_BYTES, isAscii, patternFor, type SearchIndex, type Source } from '../../kernel/search-index.ts';
import { beginsInAlternate, blockBefore, bytesOf, endsInAlternate, renderRange, type History } from './history.ts';
import { textOfRow } from './rows.ts';
import { linesOf } from './screen.ts';
import { SEQUENCES, STYLES } from './sequences.ts';

const MAX_MATCH_CHARS = 400;

/** Enough for the longest query. */
const OVERLAP_BYTES = 3000;

/** An indexed block's state, if it ends on the alternate screen. */
const ALTERNATE = 'alternate';

/** In output without styles, what may write over other text or move it. */
const REDRAWING = /[\x1b\x08]|\r(?![\r\n]|$)/;

type Stretch = { from: number; end: number; bytes: Buffer; inAlternate: boolean };

async function shownIn(history: History, stretch: Stretch) {
  const text = stretch.bytes.toString().replace(STYLES, '');
  if (!stretch.inAlternate && !REDRAWING.test(text)) return text;
  const { rows, lastScreen } = await renderRange(history, stretch, textOfRow);
  return linesOf(rows.concat(lastScreen)).join('\n');
}

/** A block ends with a line if it can, and is read with a little of the one before in case it cannot. */
export const sourceOf = (history: History): Source => ({
  start: history.start,
  end: history.end,
  async read(start, stateBefore) {
    const [from, until] = [Math.max(history.start, start - OVERLAP_BYTES), Math.min(start + BLOCK_BYTES, history.end)];
    const all = await bytesOf(history, from, until);
    const rest = all.length - all.lastIndexOf('\n') - 1;
    const cut = until - start === BLOCK_BYTES && rest < Math.min(BLOCK_BYTES / 2, all.length) ? rest : 0;
    const [bytes, end] = [all.subarray(0, all.length - cut), until - cut];
    const isAlternate = endsInAlternate(bytes, stateBefore === ALTERNATE);
    const text = await shownIn(history, { from, end, bytes, inAlternate: beginsInAlternate(bytes) ?? isAlternate });
    return { end, text, state: isAlternate ? ALTERNATE : '' };
  },
});

/** The output that may show `query`, newest first: all that is not indexed yet, and the blocks that the index names. */
async function* candidates(history: History, index: SearchIndex, query: string): AsyncGenerator<Stretch> {
  const { indexedTo, blocks } = index.narrow(history.id, history.end, query);
  const overlap = Buffer.byteLength(query) - 1;
  const rest = { ...history, start: Math.max(history.start, indexedTo - overlap) };

  for (let end = history.end, inAlternate = false; end > Math.max(indexedTo, history.start);) {
    const { nextEnd, from, bytes } = await blockBefore(rest, end, overlap);
    inAlternate = beginsInAlternate(bytes) ?? inAlternate;
    yield { from, end, bytes, inAlternate };
    end = nextEnd;
  }
  for (const { start, end, state } of blocks.filter((block) => block.end > history.start)) {
    const from = Math.max(history.start, start - overlap);
    const bytes = await bytesOf(history, from, end);
    yield { from, end, bytes, inAlternate: beginsInAlternate(bytes) ?? state === ALTERNATE };
  }
}

/**
 * Decoding and emulating are slow, so they are spared where a word was never written whole. In an edited line,
 * and on a screen that may still be showing, it is enough that each of its letters was.
 */
function mayShow(bytes: Buffer, query: string, isNewest: boolean) {
  const written = bytes.toString(isAscii(query) ? 'latin1' : 'utf8').replace(SEQUENCES, '');
  const parts = query.match(isNewest || written.includes('\b') ? /\S/gu : /\S+/g) ?? [];
  return [...new Set(parts)].every((part) => patternFor(part).test(written));
}

/** The kept lines that hold `query` in any case, newest first. */
export async function* matchingLines(history: History, index: SearchIndex, query: string, signal: AbortSignal) {
  const pattern = patternFor(query);
  for await (const stretch of candidates(history, index, query)) {
    signal.throwIfAborted();
    if (!mayShow(stretch.bytes, query, stretch.end === history.end)) continue;
    for (const line of (await shownIn(history, stretch)).split('\n').toReversed()) {
      const at = line.search(pattern);
      const excerptAt = Math.max(0, at - MAX_MATCH_CHARS / 2);
      if (at >= 0) yield line.slice(excerptAt, excerptAt + MAX_MATCH_CHARS + query.length).trim();
    }
  }
}
