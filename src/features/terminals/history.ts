/** Reading what has left a screen's memory, from the output that the keeper has kept. */
import { stripVTControlCharacters } from 'node:util';
import type { KeeperLink } from '../../kernel/keeper-link.ts';
import { sizeAt } from './records.ts';
import { Screen, type SizeMark } from './screen.ts';

/** Each piece is parsed without a pause, in a few milliseconds. */
const PIECE_BYTES = 256 * 1024;

/** A first guess at how far back some number of lines began. */
const BYTES_PER_LINE = 64;

const NEWLINE = 0x0a;
const ALTERNATE_ON = '\x1b[?1049h';
const ALTERNATE_OFF = '\x1b[?1049l';
const CLEAR_SCROLLBACK = '\x1b[3J';

async function* pieces(keeper: KeeperLink, id: string, from: number, end: number) {
  for (let next = from; next < end;) {
    const { offset, body } = await keeper.request('read', {
      id,
      offset: next,
      length: Math.min(PIECE_BYTES, end - next),
    });
    if (body.length === 0) return;
    next = offset + body.length;
    yield body;
  }
}

async function readRange(keeper: KeeperLink, id: string, from: number, end: number) {
  const all: Buffer[] = [];
  for await (const piece of pieces(keeper, id, from, end)) all.push(piece);
  return Buffer.concat(all);
}

function beginsInAlternate(tail: Buffer, endsInAlternate: boolean) {
  const [on, off] = [tail.indexOf(ALTERNATE_ON), tail.indexOf(ALTERNATE_OFF)];
  return off < 0 ? on < 0 && endsInAlternate : on < 0 || off < on;
}

/** The last `count` lines: ever longer tails of the output are replayed until one yields enough. */
export async function lastLines(keeper: KeeperLink, id: string, live: Screen, marks: SizeMark[], count: number) {
  const inMemory = live.lines('all');
  if (inMemory.length > count || !live.overflowed) return inMemory.slice(-count);

  const { offset: end, isAlternate, size } = live;
  const { start } = await keeper.request('state', { id });
  for (let length = count * BYTES_PER_LINE, rows = count + size.rows; ;) {
    const tail = await readRange(keeper, id, Math.max(start, end - length), end);
    const from = end - tail.length;
    const screen = new Screen(
      { ...sizeAt(marks, from), snapshot: from > 0 && beginsInAlternate(tail, isAlternate) ? ALTERNATE_ON : '' },
      marks,
      rows,
    );
    for (let at = 0; at < tail.length; at += PIECE_BYTES) {
      screen.write(tail.subarray(at, at + PIECE_BYTES), from + at);
      await new Promise(setImmediate);
    }
    const { overflowed } = screen;
    // Unless the replay reaches the very beginning, its first line may be only the end of one.
    const lines = screen.lines('all').slice(from > 0 || overflowed ? 1 : 0);
    screen.dispose();

    if (lines.length >= count) return lines.slice(-count);
    if (overflowed) rows *= 4;
    else if (end - length > start && !tail.includes(CLEAR_SCROLLBACK)) length *= 4;
    else return lines.length > inMemory.length ? lines : inMemory;
  }
}

/** Cursor movements that a full-screen program uses in place of a line break or a space. */
const LINE_BREAKS = /\x1b\[[\d;]*[ABEFHdf]|[\r\n]+/;
const SPACING = /\x1b\[\d*[CG]/g;
const MAX_MATCH_CHARS = 400;

/** The kept lines that hold `query` in any case, newest first. This reads the output as text, without emulating it. */
export async function* matchingLines(keeper: KeeperLink, id: string, query: string) {
  const needle = query.toLowerCase();
  const { start, end } = await keeper.request('state', { id });
  for (let until = end; until > start;) {
    const from = Math.max(start, until - PIECE_BYTES);
    const piece = await readRange(keeper, id, from, until);
    // The partial line at the front goes with the next piece; one endless line is searched in overlapping parts.
    const firstBreak = piece.indexOf(NEWLINE);
    const cut = from > start && firstBreak >= 0 && firstBreak < piece.length / 2 ? firstBreak + 1 : 0;
    until = from + (cut || (from > start ? Buffer.byteLength(query) - 1 : 0));

    const text = stripVTControlCharacters(
      piece.toString('utf8', cut).replace(SPACING, ' ').split(LINE_BREAKS).join('\n'),
    );
    if (!text.toLowerCase().includes(needle)) continue;
    for (const line of text.split('\n').toReversed()) {
      const at = line.toLowerCase().indexOf(needle);
      const excerptAt = Math.max(0, at - MAX_MATCH_CHARS / 2);
      if (at >= 0) yield line.slice(excerptAt, excerptAt + MAX_MATCH_CHARS + needle.length).trim();
    }
  }
}
