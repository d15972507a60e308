/** The writes that a full disk has refused, and that must not be lost. They are made in their order once there is room. */

const RETRY_MS = 250;

export function createBacklog() {
  const writes: (() => void)[] = [];
  let isFlushing = false;
  let timer: NodeJS.Timeout | undefined;

  /** Returns the disk's refusal, while it is still full. */
  function flush() {
    if (isFlushing) return undefined;
    isFlushing = true;
    try {
      for (let write = writes[0]; write; write = writes[0]) {
        write();
        writes.shift();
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
    isEmpty: () => writes.length === 0,
    /** `write` may throw only because the disk is full. */
    add(write: () => void) {
      writes.push(write);
      if (!timer) flush();
    },
  };
}
