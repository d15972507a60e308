import type { Size } from '../../contract/terminal.ts';
import type { Sink, Viewer } from '../../kernel/streams.ts';
import type { LiveTerminal, News } from './live-terminal.ts';
import { withoutQueries } from './sequences.ts';

/** The first byte goes out at once; what follows within this time is merged into one frame. */
const MERGE_MS = 4;

/** A viewer this far behind is sent nothing more until it has caught up, and then a snapshot. */
const MAX_BEHIND_BYTES = 256 * 1024;

type Controls = { type(bytes: Buffer): Promise<void>; resize(size: Size): Promise<void> };

/** One viewer of one terminal. It can fall behind or stall without holding up the program or anyone else. */
export function createViewer(live: LiveTerminal, sink: Sink, controls: Controls, exit?: { exitCode?: number }): Viewer {
  let unacknowledged = 0;
  let behind = false;
  let merged: Buffer[] = [];
  let merging: NodeJS.Timeout | undefined;
  let fit: Size | undefined;

  function send(bytes: Buffer) {
    unacknowledged += bytes.length;
    sink.output(bytes);
  }

  function flush() {
    const bytes = withoutQueries(Buffer.concat(merged));
    merged = [];
    if (bytes.length > 0) send(bytes);
  }

  function onMergeEnd() {
    merging = merged.length > 0 ? setTimeout(onMergeEnd, MERGE_MS) : undefined;
    flush();
  }

  function resynchronise() {
    behind = false;
    sink.reset(live.screen.size);
    send(Buffer.from(live.screen.snapshot()));
    if (exit) sink.exit(exit.exitCode);
  }

  function onOutput(bytes: Buffer) {
    if (unacknowledged > MAX_BEHIND_BYTES) {
      behind = true;
      merged = [];
      return;
    }
    merged.push(bytes);
    if (merging) return;
    flush();
    merging = setTimeout(onMergeEnd, MERGE_MS);
  }

  function onNews(news: News) {
    if (news.type !== 'resize') exit = news.type === 'exit' ? news : undefined;
    if (behind) return;
    if (news.type === 'output') return onOutput(news.bytes);
    flush();
    return news.type === 'exit' ? sink.exit(news.exitCode) : sink.resize(news.size);
  }

  const unsubscribe = live.news.subscribe(onNews);
  resynchronise();

  return {
    acknowledge(bytes) {
      unacknowledged = Math.max(0, unacknowledged - bytes);
      if (behind && unacknowledged === 0) resynchronise();
    },
    async fit(size, claim) {
      fit = size;
      if (claim) await controls.resize(size);
    },
    async type(bytes) {
      await Promise.all([fit && isTyping(bytes) ? controls.resize(fit) : undefined, controls.type(bytes)]);
    },
    close() {
      unsubscribe();
      clearTimeout(merging);
    },
  };
}

/** Reports of focus and of the pointer, which a terminal sends without a key being pressed. */
const REPORTS = /\x1b\[(?:[IO]|<\d+;\d+;\d+[Mm]|M[^]{3}|\?997;\dn)/g;

export const withoutReports = (input: string) => input.replace(REPORTS, '');

const isTyping = (bytes: Buffer) => withoutReports(bytes.toString('latin1')) !== '';
