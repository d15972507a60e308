import { expect, onTestFinished } from 'vitest';
import { nodeTransport } from '../../src/client/node-transport.ts';
import { connectStreams } from '../../src/client/streams.ts';
import { Screen } from '../../src/features/terminals/screen.ts';

/** The lines of `seq 1 COUNT`. */
export const numbers = (count: number) => Array.from({ length: count }, (_, index) => String(index + 1));

export async function waitForText(skerry, id: string, text: string) {
  const { found } = await skerry.call('terminal.wait', { id, text });
  expect(found ? text : await skerry.read(id)).toBe(text);
}

/** Opens a terminal, and waits until it shows `text`. */
export async function open(skerry, command?: string, text?: string, fields = {}): Promise<string> {
  const { id } = await skerry.call('terminal.open', { command, cwd: skerry.project, ...fields });
  if (text) await waitForText(skerry, id, text);
  return id;
}

export function streamsOf(skerry) {
  const streams = connectStreams(nodeTransport({ socket: skerry.session().socket }));
  onTestFinished(streams.close);
  return streams;
}

/** A viewer with an emulator of its own, as a page has. While `stalled`, it acknowledges nothing. */
export function view(skerry, id: string, depth?: number) {
  const streams = streamsOf(skerry);
  const owed: (() => void)[] = [];
  const seen = {
    screen: new Screen({ cols: 2, rows: 1 }),
    scrollback: { depth: 0, more: false },
    resets: 0,
    bytes: 0,
    answers: '',
    exits: [] as (number | undefined)[],
    stalled: false,
    text: () => seen.screen.lines('all').join('\n'),
    resume() {
      seen.stalled = false;
      for (const shown of owed.splice(0)) shown();
    },
  };
  const watching = streams.watch(
    id,
    {
      reset(size, scrollback) {
        seen.screen = new Screen(size, { scrollbackRows: 100_000, answer: (text) => (seen.answers += text) });
        seen.scrollback = scrollback;
        seen.resets++;
      },
      output(bytes, shown) {
        seen.screen.write(bytes);
        seen.bytes += bytes.length;
        if (seen.stalled) owed.push(shown);
        else shown();
      },
      resize: (size) => seen.screen.resize(size),
      exit: (exitCode) => seen.exits.push(exitCode),
    },
    depth,
  );
  return Object.assign(seen, watching, { setScheme: streams.setScheme, close: streams.close });
}
