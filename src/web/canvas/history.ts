export type Step = { undo: () => Promise<unknown>; redo: () => Promise<unknown> };

const KEPT_STEPS = 200;

/** What this view did, so that undoing here never reverses another view's work, or an agent's. */
export function createHistory() {
  let done: Step[] = [];
  let undone: Step[] = [];

  return {
    add(step: Step) {
      done = [...done.slice(1 - KEPT_STEPS), step];
      undone = [];
    },
    canUndo: () => done.length > 0,
    canRedo: () => undone.length > 0,
    /** The latest step, or one named earlier, as by the button that offered to undo it. */
    undo(step = done.at(-1)) {
      if (!step || !done.includes(step)) return;
      done = done.filter((each) => each !== step);
      undone.push(step);
      void step.undo();
    },
    redo() {
      const step = undone.pop();
      if (!step) return;
      done.push(step);
      void step.redo();
    },
  };
}
