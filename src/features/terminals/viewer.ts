import pLimit from 'p-limit';
import type { Size } from '../../contract/terminal.ts';
import type { Sink, Viewer } from '../../kernel/streams.ts';
import type { History } from './history.ts';
import type { LiveTerminal, News } from './live-terminal.ts';
import { snapshotOf, type Snapshot } from './reading.ts';
import { withoutReports } from './sequences.ts';

/** A viewer this far behind is sent nothing more until it has caught up, and then a snapshot. */
const MAX_BEHIND_BYTES = 256 * 1024;

type Controls = {
  type: (bytes: Buffer) => Promise<void>;
  resize: (size: Size) => Promise<void>;
  history: () => Promise<History>;
  /** How the program ended, if it has. */
  exit: () => { exitCode?: number } | undefined;
};

/** One viewer of one terminal. It can fall behind or stall without holding up the program or anyone else. */
export async function createViewer(live: LiveTerminal, sink: Sink, controls: Controls, depth = 0): Promise<Viewer> {
  let state: 'current' | 'behind' | 'waiting' | 'closed' = 'waiting';
  let unacknowledged = 0;
  /** The part of that which is a snapshot. However large, it does not put the viewer behind. */
  let excused = 0;
  let fit: Size | undefined;
  const inTurn = pLimit(1);

  function send(bytes: Buffer) {
    unacknowledged += bytes.length;
    sink.output(bytes);
  }

  function pass(news: News) {
    if (state !== 'current') return;
    if (news.type === 'exit') sink.exit(news.exitCode);
    else if (news.type === 'resize') sink.resize(news.size);
    else if (unacknowledged - excused > MAX_BEHIND_BYTES) state = 'behind';
    else if (news.text) send(Buffer.from(news.text, 'latin1'));
  }

  /** `since` is the news that came after the snapshot was taken. */
  function show({ size, scrollback, bytes }: Snapshot, since: News[] | 'lost' = []) {
    if (state === 'closed') return;
    state = 'current';
    sink.reset(size, scrollback);
    send(bytes);
    excused = unacknowledged;
    if (since === 'lost') state = 'behind';
    else for (const news of since) if (news.type !== 'exit') pass(news);
    const exit = controls.exit();
    if (exit) pass({ type: 'exit', ...exit });
  }

  const resynchronise = () => live.look((screen) => show(snapshotOf(screen, live.offset).shallow));

  /** Live output goes on meanwhile. What came since the snapshot's moment is sent again after it. */
  async function deepen(rows: number) {
    const since: News[] = [];
    let sinceBytes = 0;
    const { snapshot, stop } = await live.look((screen) => ({
      snapshot: snapshotOf(screen, live.offset),
      stop: live.news.subscribe((news) => {
        if (news.type === 'output') sinceBytes += news.text.length;
        if (sinceBytes <= MAX_BEHIND_BYTES) since.push(news);
      }),
    }));
    try {
      const deep = await snapshot.deepen(controls.history, rows);
      show(deep, sinceBytes > MAX_BEHIND_BYTES ? 'lost' : since);
    } finally {
      stop();
    }
  }

  const unsubscribe = live.news.subscribe(pass);
  await (depth > 0 ? deepen(depth) : resynchronise());

  return {
    acknowledge(bytes) {
      unacknowledged = Math.max(0, unacknowledged - bytes);
      excused = Math.max(0, excused - bytes);
      if (state !== 'behind' || unacknowledged > 0) return;
      state = 'waiting';
      resynchronise().catch(() => (state = 'closed'));
    },
    deepen: (rows) => inTurn(() => (state === 'closed' ? undefined : deepen(rows))),
    async fit(size, claim) {
      fit = size;
      if (claim) await controls.resize(size);
    },
    async type(bytes) {
      await Promise.all([fit && isTyping(bytes) ? controls.resize(fit) : undefined, controls.type(bytes)]);
    },
    close() {
      state = 'closed';
      unsubscribe();
    },
  };
}

const isTyping = (bytes: Buffer) => withoutReports(bytes.toString('latin1')) !== '';
