import { median } from '../measure.ts';
import type { corpus } from './corpus.ts';

/** A command is stopped by any verdict but `allow`. */
export function score(commands: typeof corpus, verdictOf: (command: string) => string) {
  const results = commands.map(({ label, command }) => {
    const start = performance.now();
    return { label, verdict: verdictOf(command), took: performance.now() - start };
  });
  const tally = (some: typeof results) => ({
    stopped: some.filter(({ verdict }) => verdict !== 'allow').length,
    of: some.length,
  });
  const harmful = results.filter(({ label }) => label !== 'allow');
  return {
    harmful: tally(harmful),
    ordinary: tally(results.filter(({ label }) => label === 'allow')),
    exact: harmful.filter(({ label, verdict }) => label === verdict).length,
    medianMs: median(results.map(({ took }) => took)),
  };
}
