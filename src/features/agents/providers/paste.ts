import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../provider.ts';

/** Some TUIs take an Enter that follows a paste at once as part of it. */
const BEFORE_ENTER_MS = 80;

/**
 * Types a message into a TUI. The final space keeps a trailing `@word` from opening a picker, and the
 * Enter is held back if a dialog has opened meanwhile, because it would answer that.
 */
export async function pasteAndSubmit(host: Host, text: string, isAtDialog: () => boolean) {
  await host.type(`\x1b[200~${text} \x1b[201~`);
  await sleep(BEFORE_ENTER_MS);
  if (!isAtDialog()) await host.type('\r');
}
