/** Under a frame of any display, and long enough that a hundred busy programs wake the daemon as one. */
const GATHER_MS = 6;

export type Gather = (flush: () => void) => void;

/** One timer for all children: each `flush` that is handed in runs once, within a few milliseconds. */
export function createGathering(): Gather {
  let due = new Set<() => void>();

  function flushAll() {
    const flushes = due;
    due = new Set();
    for (const flush of flushes) flush();
  }

  return (flush) => {
    if (due.size === 0) setTimeout(flushAll, GATHER_MS);
    due.add(flush);
  };
}
