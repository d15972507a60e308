/** Reading what has left a screen's memory, from the output that the keeper has kept. */
import { setImmediate as pause } from 'node:timers/promises';
import type { ChildState } from '../../contract/keeper.ts';
import type { KeeperLink } from '../../kernel/keeper-link.ts';
import { BLOCK_BYTES } from '../../kernel/search-index.ts';
import { flat } from '../../platform/flat-text.ts';
import { Emulation } from './emulation.ts';
import { sizeAt, type SizeMark } from './records.ts';
import type { Render } from './rows.ts';
import { SCROLLBACK_ROWS } from './screen.ts';

const PIECE_BYTES = 256 * 1024;

/** The first tail is short, and tells how many bytes a row takes. Each further one is this many times as long. */
const FIRST_TAIL_BYTES = 64 * 1024;
const GROWTH = { least: 1.5, most: 32, margin: 1.2 };

/** Room for all that one slice of output scrolls away, and for rows that a narrower size wraps. */
const REPLAY_SCROLLBACK_ROWS = 20_000;

const ALTERNATE_ON = '\x1b[?1049h';
const ALTERNATE_OFF = '\x1b[?1049l';

/** One terminal's kept output, and the sizes that it was written at. */
export type History = ChildState & { keeper: KeeperLink; marks: SizeMark[] };

/** What is still kept of a range. */
async function* pieces({ keeper, id }: History, from: number, end: number) {
  for (let next = from; next < end;) {
    const { offset, body } = await keeper.request('read', {
      id,
      offset: next,
      length: Math.min(PIECE_BYTES, end - next),
    });
    if (body.length === 0 || offset >= end) return;
    next = offset + body.length;
    yield { offset, bytes: body.subarray(0, end - offset) };
  }
}

export async function bytesOf(history: History, from: number, end: number) {
  const parts: Buffer[] = [];
  for await (const { bytes } of pieces(history, from, end)) parts.push(bytes);
  return parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts);
}

/** The block that ends at `end`. It starts with a line, or in an endless line `overlap` bytes into the block before it. */
export async function blockBefore(history: History, end: number, overlap: number) {
  const start = Math.max(history.start, end - BLOCK_BYTES);
  const bytes = await bytesOf(history, start, end);
  if (start === history.start) return { from: start, bytes, nextEnd: start };
  const cut = bytes.subarray(0, BLOCK_BYTES / 2).indexOf('\n') + 1;
  return { from: start + cut, bytes: bytes.subarray(cut), nextEnd: start + (cut || overlap) };
}

/** Brings an emulation up to `end`, through each change of size. With `afterSlice`, no line is passed over. */
export async function replay(history: History, emulation: Emulation, end: number, afterSlice?: () => void) {
  const marks = history.marks.filter(({ offset }) => offset >= emulation.offset && offset <= end);
  for (const { offset: until, ...size } of [...marks, { offset: end }]) {
    for await (const { bytes, offset } of pieces(history, emulation.received, until)) {
      emulation.take(bytes, offset);
      while (emulation.isFull && !emulation.work('short', afterSlice)) await pause();
    }
    if ('cols' in size) emulation.resize(size);
  }
  while (emulation.backlogBytes + marks.length > 0 && !emulation.work('empty', afterSlice)) await pause();
}

/** Whether the alternate screen shows after some output, as its last switch says, or else its beginning. */
export function endsInAlternate(bytes: Buffer, before: boolean) {
  const [on, off] = [bytes.lastIndexOf(ALTERNATE_ON), bytes.lastIndexOf(ALTERNATE_OFF)];
  return on === off ? before : on > off;
}

/** Whether it showed before some output, if that has a switch to tell by. */
export function beginsInAlternate(bytes: Buffer) {
  const [on, off] = [bytes.indexOf(ALTERNATE_ON), bytes.indexOf(ALTERNATE_OFF)];
  return on === off ? undefined : on < 0 || (off >= 0 && off < on);
}

async function isAlternateAt(history: History, from: number, { offset, isAlternate }: Moment) {
  if (from === 0) return false;
  for await (const { bytes } of pieces(history, from, offset)) {
    const begins = beginsInAlternate(bytes);
    if (begins !== undefined) return begins;
  }
  return isAlternate;
}

/** Replays a range on a blank screen. Gives the last rows that scrolled away, at least `count` if there were so many. */
export async function renderRange(
  history: History,
  range: { from: number; end: number; inAlternate: boolean },
  render: Render,
  count = Infinity,
) {
  const found = { rows: [] as string[], erased: false, cut: false };
  const emulation = new Emulation(
    { ...sizeAt(history.marks, range.from), snapshot: range.inAlternate ? ALTERNATE_ON : '' },
    {
      scrollbackRows: REPLAY_SCROLLBACK_ROWS,
      onScrollbackErased: () => Object.assign(found, { rows: [], erased: true, cut: false }),
    },
  );
  function harvest(kept: number) {
    for (const row of emulation.screen.takeScrollback(render, kept)) found.rows.push(flat(row));
    if (found.rows.length > 2 * count) Object.assign(found, { rows: found.rows.slice(-count), cut: true });
  }
  await replay(history, emulation, range.end, () => harvest(SCROLLBACK_ROWS));
  harvest(0);
  const lastScreen = emulation.screen.texts();
  emulation.rest(emulation.size);
  return { ...found, lastScreen };
}

/** A screen at one moment, as far as its history needs to know it. */
type Moment = { offset: number; isAlternate: boolean };

/** The last `count` rows above the screen at a moment. Ever longer tails of the output are replayed until one has enough. */
export async function rowsAbove(history: History, moment: Moment, count: number, render: Render) {
  const end = moment.offset;
  for (let length = FIRST_TAIL_BYTES; ;) {
    const from = Math.max(history.start, end - Math.ceil(length));
    const inAlternate = await isAlternateAt(history, from, moment);
    const { rows, erased, cut } = await renderRange(history, { from, end, inAlternate }, render, count);
    // A replay that starts in the middle may draw its first screen wrongly.
    const doubtful = from === history.start || erased || cut ? 0 : sizeAt(history.marks, from).rows;
    if (doubtful === 0 || rows.length >= count + doubtful)
      return { rows: rows.slice(-count), more: cut || rows.length > count };
    length *= Math.min(Math.max((GROWTH.margin * (count + doubtful)) / rows.length, GROWTH.least), GROWTH.most);
  }
}
