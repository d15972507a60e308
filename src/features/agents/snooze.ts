import type { AgentRecord } from './records.ts';

/** Timers stand still while the machine sleeps, so the clock is looked at again this often. */
const LOOK_EVERY_MS = 30_000;

/** The provider's clock may be a little behind ours. */
const MARGIN_MS = 2000;

/** Calls `onReset` when the limit that a snoozed agent waits for has reset. `update` is harmless at any time. */
export function createSnooze(current: () => AgentRecord, onReset: () => void) {
  let timer: NodeJS.Timeout | undefined;

  function update() {
    clearTimeout(timer);
    const { condition } = current();
    if (condition.phase !== 'limited' || !condition.snoozed || condition.resetsAt === undefined) return;
    const leftMs = condition.resetsAt + MARGIN_MS - Date.now();
    if (leftMs > 0) timer = setTimeout(update, Math.min(leftMs, LOOK_EVERY_MS));
    else onReset();
  }

  return { update, close: () => clearTimeout(timer) };
}
