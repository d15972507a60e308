/** The wait grows with the number of busy programs, so that a hundred of them wake the daemon as one. */
const GATHER_MS = { least: 3, forEach: 1, most: 30 };

export type Gather = (flush: () => void) => void;

/** One timer for all children: each `flush` that is handed in runs once, shortly. */
export function createGathering(): Gather {
  let due = new Set<() => void>();
  let delayMs = GATHER_MS.least;

  function flushAll() {
    const flushes = due;
    due = new Set();
    delayMs = Math.min(GATHER_MS.least + flushes.size * GATHER_MS.forEach, GATHER_MS.most);
    for (const flush of flushes) flush();
  }

  return (flush) => {
    if (due.size === 0) setTimeout(flushAll, delayMs);
    due.add(flush);
  };
}
