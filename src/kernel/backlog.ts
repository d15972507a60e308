/** The writes that a full disk has refused, and that must not be lost. They are made in their order once there is room. */

const RETRY_MS = 250;

/** Agents' tool calls are refused meanwhile, so few writes come. */
export const MAX_WAITING_WRITES = 100_000;

export function createBacklog() {
  const writes = new Set<() => void>();
  let isFlushing = false;
  let timer: NodeJS.Timeout | undefined;

  /** Returns the disk's refusal, while it is still full. */
  function flush() {
    if (isFlushing) return undefined;
    isFlushing = true;
    try {
      for (const write of writes) {
        write();
        writes.delete(write);
      }
      return undefined;
    } catch (refusal) {
      timer ??= setTimeout(retry, RETRY_MS).unref();
      return refusal as Error;
    } finally {
      isFlushing = false;
    }
  }

  function retry() {
    timer = undefined;
    flush();
  }

  return {
    flush,
    isEmpty: () => writes.size === 0,
    /** `write` may throw only because the disk is full. So does this, once too many wait. */
    add(write: () => void) {
      const refusal = writes.size >= MAX_WAITING_WRITES ? flush() : undefined;
      if (refusal) throw refusal;
      writes.add(write);
      if (!timer) flush();
    },
  };
}
