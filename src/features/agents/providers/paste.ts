import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../provider.ts';

/** Some TUIs take an Enter that follows a paste at once as part of it. */
const BEFORE_ENTER_MS = 80;

/**
 * Ctrl+U deletes one row or line break, and does nothing in an empty box; a second Ctrl+C would exit.
 * It is sent in the kitty protocol's form, because a long run of plain bytes is taken for a paste.
 */
const CLEAR_INPUT = '\x1b[117;5u'.repeat(200);
const AFTER_CLEAR_MS = 100;

export async function clearInput(host: Host) {
  await host.type(CLEAR_INPUT);
  await sleep(AFTER_CLEAR_MS);
}

/**
 * Types a message into a TUI. The final space keeps a trailing `@word` from opening a picker, and the
 * Enter is held back if a dialog has opened meanwhile, because it would answer that.
 */
export async function pasteAndSubmit(host: Host, text: string, isAtDialog: () => boolean, submit = '\r') {
  await host.type(`\x1b[200~${text} \x1b[201~`);
  await sleep(BEFORE_ENTER_MS);
  if (!isAtDialog()) await host.type(submit);
}
