/** A terminal's last lines, and a snapshot with any depth of scrollback. What memory lacks comes from the history. */
import { rowsAbove, type History } from './history.ts';
import type { LiveTerminal } from './live-terminal.ts';
import { drawRow, textOfRow } from './rows.ts';
import { linesOf, type Screen } from './screen.ts';

/** Rows seldom hold more, so fewer rows would seldom be enough. */
const USUAL_ROW_CHARS = 80;

/** It may give fewer than `count`, once they hold `enoughChars`. */
export async function lastLines(
  live: LiveTerminal,
  history: () => Promise<History>,
  count: number,
  enoughChars: number,
) {
  const now = await live.look((screen) => {
    const { overflowed, isAlternate } = screen;
    return { overflowed, isAlternate, offset: live.offset, lines: screen.lines('all'), texts: screen.texts() };
  });
  if (now.lines.length > count || !now.overflowed) return now.lines.slice(-count);

  // A line may take many rows, and the first may be only the end of one.
  for (let rowCount = Math.min(count + 1, Math.ceil(enoughChars / USUAL_ROW_CHARS)); ; rowCount *= 4) {
    const { rows, more } = await rowsAbove(await history(), now, rowCount, textOfRow);
    const lines = linesOf(rows.concat(now.texts));
    const isEnough = lines.length > count || lines.reduce((sum, line) => sum + line.length + 1, 0) > enoughChars;
    if (isEnough || !more) return (lines.length > now.lines.length ? lines : now.lines).slice(-count);
  }
}

/** The snapshot from memory, and a way to one of the same moment that reaches further back. */
export function snapshotOf(screen: Screen, offset: number) {
  const { size, overflowed, isAlternate } = screen;
  const present = screen.present();
  const withRows = (rows: string[], more: boolean) => ({
    size,
    scrollback: { depth: rows.length, more },
    bytes: Buffer.from(rows.join('') + present),
  });
  const inMemory = screen.scrollback(drawRow);

  return {
    shallow: withRows(inMemory, overflowed),
    async deepen(history: () => Promise<History>, depth: number) {
      if (!overflowed || depth <= inMemory.length) return this.shallow;
      const { rows, more } = await rowsAbove(await history(), { offset, isAlternate }, depth, drawRow);
      return rows.length > inMemory.length ? withRows(rows, more) : withRows(inMemory, false);
    },
  };
}

export type Snapshot = ReturnType<typeof snapshotOf>['shallow'];
