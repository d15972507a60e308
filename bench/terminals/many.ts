/** A hundred terminals with no viewer. The daemon and the keeper count, as does tmux's server; the programs do not. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cpuMs, residentMb, timed } from '../measure.ts';
import { workloads } from './workloads.ts';

const TERMINALS = 100;
const LINES = 10_000;
const SETTLE_MS = 10_000;
const REST_MS = 30_000;
const BUSY_MS = 15_000;

async function openAll(side, line: string) {
  const ids = [];
  while (ids.length < TERMINALS) ids.push(await side.open(line));
  return ids;
}

const total = (pids: number[], of: (pid: number) => number) => pids.reduce((sum, pid) => sum + of(pid), 0);

/** As a percentage of one core. */
async function cpuDuring(pids: number[], work: () => Promise<unknown>) {
  const before = total(pids, cpuMs);
  const elapsedMs = await timed(work);
  return (100 * (total(pids, cpuMs) - before)) / elapsedMs;
}

const mb = (megabytes: number) => `${megabytes.toFixed(0)} MB`;
const percent = (share: number) => `${share.toFixed(2)}% of a core`;

export async function memoryRows(ours, tmux) {
  writeFileSync(join(ours.project, 'lines'), Array.from({ length: LINES }, workloads().plain).join(''));
  for (const side of [tmux, ours]) {
    for (const id of await openAll(side, 'cat lines; echo filled; exec cat'))
      while (!(await side.read(id)).includes('filled')) await sleep(20);
  }
  await sleep(SETTLE_MS);
  const [own, peer] = [total(ours.pids, residentMb), total(tmux.pids, residentMb)];
  const cpu = await cpuDuring(ours.pids, () => sleep(REST_MS));
  return [
    {
      work: `Memory of ${TERMINALS} terminals with 10,000 lines each`,
      ours: mb(own),
      peer: `tmux ${mb(peer)}`,
      figure: `${(own / peer).toFixed(2)}x`,
      target: '0.5x or less',
      met: own <= peer / 2,
    },
    {
      work: 'CPU with those terminals at rest',
      ours: percent(cpu),
      peer: '',
      figure: percent(cpu),
      target: 'under 0.5%',
      met: cpu < 0.5,
    },
  ];
}

/** A command that, in this folder, redraws 12 rows ten times a second. */
export function redrawingIn(folder: string) {
  const { 'full-screen': frame } = workloads();
  writeFileSync(join(folder, 'frames'), Array.from({ length: 50 }, () => frame(12)).join('\n'));
  return 'mapfile -t all < frames; while :; do for each in "${all[@]}"; do printf %s "$each"; read -t 0.1; done; done';
}

/** Every screen is read at the end, so work that was put off counts. */
export async function busyRows(ours, tmux) {
  const redraw = redrawingIn(ours.project);

  await openAll(tmux, redraw);
  const peer = await cpuDuring(tmux.pids, () => sleep(BUSY_MS));
  await tmux.tell('kill-server');

  const ids = await openAll(ours, redraw);
  const own = await cpuDuring(ours.pids, async () => {
    await sleep(BUSY_MS);
    for (const id of ids) await ours.read(id);
  });
  const figure = `${(own / peer).toFixed(2)}x`;
  return [
    {
      work: `CPU of ${TERMINALS} busy terminals`,
      ours: percent(own),
      peer: `tmux ${percent(peer)}`,
      figure,
      target: 'under 1x',
      met: own < peer,
    },
  ];
}
