/** After this long, keys, actions and output get their turn. */
const ROUND_MS = 2;

/** Shares the daemon between busy terminals: each gets a short turn in order, and all else runs in between. */
export function createTurns() {
  const waiting = new Set<() => void>();
  let next: NodeJS.Immediate | undefined;

  function round() {
    const deadline = performance.now() + ROUND_MS;
    for (const turn of waiting) {
      waiting.delete(turn);
      turn();
      if (performance.now() > deadline) break;
    }
    next = waiting.size > 0 ? setImmediate(round) : undefined;
  }

  return (turn: () => void) => {
    waiting.add(turn);
    next ??= setImmediate(round);
  };
}
