import { setTimeout as sleep } from 'node:timers/promises';
import { HOOK_KEY_HEADER, routes } from '../contract/routes.ts';
import { post, type Address } from './http.ts';

const LOOK_EVERY_MS = 1000;

/** Long enough for a restart of the daemon on a busy machine. */
const PATIENCE_MS = 8000;

/** A day less than the CLIs are told to wait, since they would let the call run once their own time is up. */
const LONGEST_HOLD_MS = 6 * 24 * 60 * 60 * 1000;

/** Asks the guard about a tool call. The person may take long to answer, so this waits for as long as the daemon shows that it is there. */
export async function askGate(address: Address, body: string | Buffer, key: string, turn?: AbortSignal) {
  const over = new AbortController();
  const { signal } = over;
  const abort = () => over.abort();
  turn?.addEventListener('abort', abort);

  async function watch() {
    for (const deadline = Date.now() + LONGEST_HOLD_MS; Date.now() < deadline;) {
      await sleep(LOOK_EVERY_MS, undefined, { signal });
      const silence = setTimeout(abort, PATIENCE_MS);
      await post(address, routes.action('daemon.status'), () => '{}', { signal }).finally(() => clearTimeout(silence));
    }
    throw new Error('Nobody answered.');
  }

  try {
    return await Promise.race([
      post(address, routes.hook, () => body, { headers: { [HOOK_KEY_HEADER]: key }, signal }),
      watch(),
    ]);
  } finally {
    turn?.removeEventListener('abort', abort);
    abort();
  }
}
