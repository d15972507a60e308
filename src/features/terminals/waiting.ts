import type { Fields, Output } from '../../contract/registry.ts';
import type { Terminal } from '../../contract/terminal.ts';
import { createTopic, waitFor, type Subscribe } from '../../kernel/topic.ts';
import { blockBefore, type History } from './history.ts';
import type { LiveTerminal } from './live-terminal.ts';
import { SEQUENCES } from './sequences.ts';

/** Reading a screen costs far more than a piece of output does, so a busy one is read only this often. */
const LOOK_EVERY_MS = 100;

/** Room for the sequences between the parts of a text that two pieces of output share. */
const OVERLAP_BYTES = 1024;
/** All up to the last sequence that erases the scrollback. */
const ERASED = /^[^]*\x1b(?:\[3J|c)/;

type Options = Fields<'terminal.wait'> & {
  signal: AbortSignal;
  /** The offset at which the present run's output begins. */
  runStart: number;
  /** Whether the caller may see the wanted text in some output that holds it. */
  isSeenIn: (shown: string) => boolean;
};

/** The output since the scrollback was last erased, without sequences, newest block first. One of them holds `text` whole, if the output does. */
async function* writtenBlocks(history: History, text: string) {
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

/** Returns a function that takes each piece of output, and says whether it completed `text`. */
function spotter(text: string, isSeenIn: Options['isSeenIn']) {
  const needle = Buffer.from(text).toString('latin1');
  const bytes = [...new Set(needle)];
  let tail = '';
  return (piece: string) => {
    const recent = tail + piece;
    const cut = Math.max(recent.length - needle.length - OVERLAP_BYTES, 0);
    tail = recent.slice(cut);
    const plain = bytes.every((byte) => recent.includes(byte)) ? recent.replace(SEQUENCES, '') : '';
    return plain.includes(needle) && isSeenIn(Buffer.from(plain, 'latin1').toString());
  };
}

/**
 * Text counts if it is on the screen or in its scrollback, however it was drawn,
 * or if it is in the kept or the coming output, however far it has scrolled away. That of an earlier run does not.
 */
export async function waitInTerminal(
  live: LiveTerminal,
  history: () => Promise<History>,
  record: () => Terminal,
  onEvent: Subscribe<unknown>,
  { text, timeoutMs, signal, runStart, isSeenIn }: Options,
): Promise<Output<'terminal.wait'>> {
  const due = createTopic();
  const spots = text === undefined ? undefined : spotter(text, isSeenIn);
  let timer: NodeJS.Timeout | undefined;
  let found = text === undefined ? undefined : false;
  // The screen cannot tell one run's text from another's.
  const isInEarlierRun = runStart > 0 && (await wasWritten(0, runStart));

  async function look() {
    timer = undefined;
    if (text !== undefined && !found && !isInEarlierRun) {
      const shown = await live.look((screen) => screen.lines('all').join('\n'));
      if (shown.includes(text) && isSeenIn(shown)) found = true;
    }
    due.publish();
  }

  async function wasWritten(from: number, to = Infinity) {
    if (text === undefined) return false;
    const kept = await history();
    const range = { ...kept, start: Math.max(kept.start, from), end: Math.min(kept.end, to) };
    for await (const written of writtenBlocks(range, text)) {
      signal.throwIfAborted();
      if (written.includes(text) && isSeenIn(written)) return true;
    }
    return false;
  }

  async function lookBack() {
    if (found !== false || !(isInEarlierRun || (await live.look((screen) => screen.overflowed)))) return;
    if (await wasWritten(runStart)) found = true;
  }

  const unsubscribe = live.news.subscribe((news) => {
    if (news.type === 'output' && spots?.(news.text)) found = true;
    if (found) due.publish();
    else if (spots) timer ??= setTimeout(() => void look().catch(() => due.publish()), LOOK_EVERY_MS);
  });

  const stopEvents = onEvent(() => due.publish());

  try {
    await look();
    await lookBack();
    const ended = await waitFor(due.subscribe, () => found || record().status === 'exited' || undefined, {
      signal,
      timeoutMs,
    });
    const { exitCode } = record();
    clearTimeout(timer);
    await look();
    return { timedOut: !ended && !found, found, exitCode };
  } finally {
    unsubscribe();
    stopEvents();
    clearTimeout(timer);
  }
}
