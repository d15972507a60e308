import { stripVTControlCharacters } from 'node:util';
import type { Fields, Output } from '../../contract/registry.ts';
import type { Terminal } from '../../contract/terminal.ts';
import { createTopic, waitFor } from '../../kernel/topic.ts';
import type { LiveTerminal } from './live-terminal.ts';

/** Reading a screen costs far more than a piece of output does, so a busy one is read only this often. */
const LOOK_EVERY_MS = 20;

/**
 * Text counts if it is on the screen or in its scrollback, however it was drawn,
 * or if it passes in the output, however fast it scrolls away.
 */
export async function waitInTerminal(
  live: LiveTerminal,
  record: () => Terminal,
  { text, timeoutMs, signal }: Fields<'terminal.wait'> & { signal: AbortSignal },
): Promise<Output<'terminal.wait'>> {
  const due = createTopic();
  let look: NodeJS.Timeout | undefined;
  let recent = '';
  let passed = false;

  const unsubscribe = live.news.subscribe((news) => {
    if (news.type === 'exit') return due.publish();
    if (news.type !== 'output' || text === undefined) return undefined;
    recent = recent.slice(-text.length) + stripVTControlCharacters(news.bytes.toString());
    passed ||= recent.includes(text);
    look ??= setTimeout(() => {
      look = undefined;
      due.publish();
    }, LOOK_EVERY_MS);
    return passed ? due.publish() : undefined;
  });

  function check() {
    const { status, exitCode } = record();
    const found = text === undefined ? undefined : passed || live.screen.lines('all').join('\n').includes(text);
    return found || status === 'exited' ? { timedOut: false, found, exitCode } : undefined;
  }

  try {
    return (
      (await waitFor(due.subscribe, check, { signal, timeoutMs })) ?? {
        timedOut: true,
        found: text === undefined ? undefined : false,
      }
    );
  } finally {
    unsubscribe();
    clearTimeout(look);
  }
}
