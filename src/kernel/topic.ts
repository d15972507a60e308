export type Subscribe<Value = void> = (listener: (value: Value) => void) => () => void;

/** Listeners for one kind of news. Subscribing returns the function that unsubscribes. */
export function createTopic<Value = void>() {
  const listeners = new Set<(value: Value) => void>();
  const subscribe: Subscribe<Value> = (listener) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  return { subscribe, publish: (value: Value) => listeners.forEach((listener) => listener(value)) };
}

/**
 * Runs `check` now and on each piece of news, until it returns something. Resolves to undefined
 * when the time runs out, and rejects when `check` throws or the signal aborts.
 */
export async function waitFor<Found>(
  subscribe: Subscribe<unknown>,
  check: () => Found | undefined,
  { signal, timeoutMs }: { signal?: AbortSignal; timeoutMs?: number },
): Promise<Found | undefined> {
  let expired = false;
  let wake: (() => void) | undefined;
  const nudge = () => wake?.();
  const expire = () => {
    expired = true;
    nudge();
  };
  const unsubscribe = subscribe(nudge);
  const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs);
  signal?.addEventListener('abort', nudge);
  try {
    for (;;) {
      signal?.throwIfAborted();
      const found = check();
      if (found !== undefined || expired) return found;
      await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    unsubscribe();
    clearTimeout(timer);
    signal?.removeEventListener('abort', nudge);
  }
}
