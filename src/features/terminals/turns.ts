/** Shares the daemon between busy terminals: one short turn for one of them, then whatever else is waiting. */
export function createTurns() {
  const waiting = new Set<() => void>();
  let scheduled = false;

  function next() {
    const [turn] = waiting;
    if (turn) waiting.delete(turn);
    scheduled = waiting.size > 0;
    if (scheduled) setImmediate(next);
    turn?.();
  }

  return (turn: () => void) => {
    waiting.add(turn);
    if (!scheduled) setImmediate(next);
    scheduled = true;
  };
}
