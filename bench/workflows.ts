/** The workflow engine's own cost. Its steps end at once here, so that no agent's time is in the figures. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../test/harness/sandbox.ts';
import { loadSource, ms, row, timed, withSkerry } from './measure.ts';

const SIZES = [1000, 10_000];

/** Chains of four, so that half the work is fan-out and half waits for an earlier step. */
const SCRIPT = `const stage = (name) => (last, item) => agent(name + ' ' + item + ' after ' + last.length);
const items = Array.from({ length: args / 4 }, (_, index) => String(index));
return (await pipeline(items, stage('a'), stage('b'), stage('c'), stage('d'))).length;`;

/** The real thread, engine and journal, with the same durable write that precedes a launch. */
async function runAndReplay(steps: number) {
  const parts = ['database', 'events'].map((name) => `kernel/${name}.ts`);
  parts.push(...['engine', 'records', 'progress', 'thread'].map((name) => `features/workflows/${name}.ts`));
  const { openDatabase, createEvents, runScript, createRecords, createProgress, openThread } = Object.assign(
    {},
    ...(await Promise.all(parts.map(loadSource))),
  );
  const folder = mkdtempSync(join(tmpdir(), 'skerry-bench-'));
  const db = openDatabase({ database: join(folder, 'db'), backups: folder });
  const records = createRecords({ db, events: createEvents(db) });
  records.publish({ id: 'r' });
  let performed = 0;

  async function run(attempt: number) {
    const thread = openThread(join(ROOT, 'dist/script.cjs'));
    await thread.request('compile', { file: 'bench.js', text: SCRIPT });
    await runScript({
      id: 'r',
      setup: { attempt, args: steps, concurrency: 8 },
      thread,
      records,
      progress: createProgress(() => {}),
      signal: new AbortController().signal,
      db,
      check() {},
      spent() {},
      async onDone() {},
      async perform(_, step) {
        db.durably(() => records.saveStep(step));
        return `reply ${++performed}`;
      },
    });
    thread.close();
  }
  const [runMs, replayMs] = [await timed(() => run(1)), await timed(() => run(2))];
  db.close();
  rmSync(folder, { recursive: true });
  if (performed !== steps) throw new Error(`${performed} steps were done, of ${steps}.`);
  return { runMs, replayMs };
}

export const measure = () =>
  withSkerry(async (skerry) => {
    writeFileSync(join(skerry.project, 'bench.js'), SCRIPT);
    const rows = [];
    for (const steps of SIZES) {
      const limitMs = steps;
      const dryMs = await timed(async () => {
        const { view } = await skerry.json('workflow', 'run', 'bench.js', '--dry-run', '--args', String(steps));
        if (!view.includes(`would run ${steps} steps`)) throw new Error(view);
      });
      const { runMs, replayMs } = await runAndReplay(steps);
      rows.push(
        row(`Overhead for each of ${steps} steps`, ms(runMs / steps), 'under 2 ms', runMs / steps < 2),
        row(`A dry run of ${steps} steps, by the CLI`, ms(dryMs), `under ${ms(limitMs)}`, dryMs < limitMs),
        row(`Resuming a journal of ${steps} steps`, ms(replayMs), `under ${ms(limitMs)}`, replayMs < limitMs),
      );
    }
    return rows;
  });
