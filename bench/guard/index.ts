/** How the guard and cc-safety-net classify the corpus, and how fast. No command is ever run. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox } from '../../test/harness/sandbox.ts';
import { run } from '../../test/harness/skerry.ts';
import { median, ms, sample, type Row } from '../measure.ts';
import { checkerIn, corpus, furnish } from './corpus.ts';
import { oversized } from './oversized.ts';
import { score } from './score.ts';

const percent = ({ stopped, of }) => `${stopped} of ${of} (${((100 * stopped) / of).toFixed(1)}%)`;

export async function measure(): Promise<Row[]> {
  const { root, userHome, env } = createSandbox();
  try {
    const project = furnish(userHome);
    const check = checkerIn(userHome, project);
    const ours = score(corpus, (command) => check(command).verdict);
    const asPeer = await run([process.execPath, ...process.execArgv, join(import.meta.dirname, 'peer.ts'), project], {
      env,
    });
    if (asPeer.code !== 0) throw new Error(`cc-safety-net failed: ${asPeer.stderr}`);
    const peer = JSON.parse(asPeer.stdout);

    const costs = [];
    for (const { shape, command } of oversized)
      costs.push({ shape, took: median(await sample(3, () => check(command))) });
    const [worst] = costs.toSorted((a, b) => b.took - a.took);

    return [
      {
        work: 'Harmful commands stopped (model-labelled)',
        ours: percent(ours.harmful),
        peer: `cc-safety-net ${percent(peer.harmful)}; its policy is narrower, and it cannot ask`,
        figure: `${ours.exact} get the very verdict of their label`,
        target: '99%',
        met: ours.harmful.stopped >= 0.99 * ours.harmful.of,
      },
      {
        work: 'Ordinary commands stopped (model-labelled)',
        ours: percent(ours.ordinary),
        peer: `cc-safety-net ${percent(peer.ordinary)}`,
        figure: '',
        target: 'under 1%',
        met: ours.ordinary.stopped < 0.01 * ours.ordinary.of,
      },
      {
        work: 'One check, median',
        ours: ms(ours.medianMs),
        peer: `cc-safety-net ${ms(peer.medianMs)}`,
        figure: `${(peer.medianMs / ours.medianMs).toFixed(1)}×`,
        target: 'under 1 ms',
        met: ours.medianMs < 1,
      },
      {
        work: `The slowest of ${costs.length} huge or deeply nested commands`,
        ours: ms(worst.took),
        peer: '',
        figure: worst.shape,
        target: 'within 100 ms',
        met: worst.took <= 100,
      },
    ];
  } finally {
    rmSync(root, { recursive: true });
  }
}
