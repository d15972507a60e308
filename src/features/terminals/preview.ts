/** A screen as rows of styled text, sent as differences. The rows are worked out once, however many viewers there are. */
import { DEFAULT_COLOUR, RGB, STYLE, type PreviewChange, type Run } from '../../contract/preview.ts';
import type { Previewer } from '../../kernel/streams.ts';
import { BG, COLOUR, FG, type Row } from './emulator-internals.ts';
import type { LiveTerminal } from './live-terminal.ts';
import { contentEnd, spansOf, type Span } from './rows.ts';
import type { Screen } from './screen.ts';

/** A frame of synchronized output that is not finished by then is shown as it is. */
const MAX_HELD_MS = 1000;

/** `cells` and `accents` are what the runs were made from. */
type Painted = { cells: Buffer; accents: string; runs: Run[] };

function colourOf(word: number) {
  const mode = word & COLOUR.mode;
  if (mode === 0) return DEFAULT_COLOUR;
  return mode === COLOUR.mode ? RGB + (word & (RGB - 1)) : word & 255;
}

function runOf({ x, cells, text, fg, bg, width }: Span): Run {
  const style =
    (fg & FG.bold && STYLE.bold) |
    (bg & BG.dim && STYLE.dim) |
    (bg & BG.italic && STYLE.italic) |
    (fg & FG.underline && STYLE.underline) |
    (fg & FG.inverse && STYLE.inverse) |
    (fg & FG.struck && STYLE.strikethrough) |
    (width === 2 ? STYLE.wide : 0);
  return [x, cells, fg & FG.hidden ? '' : text, colourOf(fg), colourOf(bg), style];
}

function paintRow(row: Row, cols: number, before?: Painted): Painted {
  const cells = Buffer.from(row._data.buffer, row._data.byteOffset, Math.min(cols, row.length) * 12);
  const accents = Object.values(row._combined).join();
  if (before?.accents === accents && before.cells.equals(cells)) return before;
  return { cells: Buffer.from(cells), accents, runs: spansOf(row, 0, contentEnd(row, cols)).map(runOf) };
}

export function createPreviews() {
  const shared = new WeakMap<Screen, Painted[]>();

  function paint(screen: Screen) {
    const { buffer, cols, rows, coreService } = screen.core;
    const before = shared.get(screen);
    const painted = Array.from({ length: rows }, (_, y) =>
      paintRow(buffer.lines.get(buffer.ybase + y), cols, before?.[y]),
    );
    shared.set(screen, painted);
    const cursor = coreService.isCursorHidden ? undefined : { x: Math.min(buffer.x, cols - 1), y: buffer.y };
    return { size: screen.size, cursor, rows: painted.map(({ runs }) => runs) };
  }

  return async function preview(
    live: LiveTerminal,
    hz: number,
    send: (change: PreviewChange) => void,
  ): Promise<Previewer> {
    const periodMs = 1000 / hz;
    let sent: Run[][] = [];
    let isStale = false;
    let isAwaited = false;
    let heldMs = 0;
    let timer: NodeJS.Timeout | undefined;

    async function update() {
      isAwaited = true;
      const painted = await live.look((screen) => {
        const isMidFrame = screen.core.coreService.decPrivateModes.synchronizedOutput;
        if (isMidFrame && sent.length > 0 && (heldMs += periodMs) < MAX_HELD_MS) return undefined;
        [isStale, heldMs] = [false, 0];
        return paint(screen);
      });
      timer = undefined;
      if (!painted) return resume();
      const { rows, ...frame } = painted;
      send({ ...frame, changed: [...rows.entries()].filter(([y, runs]) => runs !== sent[y]) });
      sent = rows;
    }

    /** All previews of one rate fall due together, so that they travel in one frame. */
    function schedule() {
      if (!isStale || isAwaited) return;
      timer ??= setTimeout(() => void update().catch(close), periodMs - (Date.now() % periodMs) + 1);
    }

    function resume() {
      isAwaited = false;
      schedule();
    }

    const unsubscribe = live.news.subscribe(() => {
      isStale = true;
      schedule();
    });
    function close() {
      unsubscribe();
      clearTimeout(timer);
    }

    await update();
    return { close, seen: resume };
  };
}
