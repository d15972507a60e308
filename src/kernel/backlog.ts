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
      for (; writes[0]; writes.shift()) writes[0]();
      return undefined;
    } catch (refusal) {
      timer ??= setTimeout(() => ((timer = undefined), flush()), RETRY_MS).unref();
      return refusal as Error;
    } finally {
      isFlushing = false;
    }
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
