/** `cat` of a file, timed inside the terminal until it answers a cursor query, which needs the screen up to date. */
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { median } from '../measure.ts';
import { workloads } from './workloads.ts';

const MEGABYTES = 20;
const ROUNDS = 5;

const TIMED = String.raw`stty -echo -icanon; start=$EPOCHREALTIME; cat output; printf '\e[6n'; read -rd R; echo $start $EPOCHREALTIME > times`;

export async function ingestRows(ours, tmux) {
  const times = join(ours.project, 'times');
  execFileSync('mkfifo', [times]);

  async function speedOf(side) {
    await side.open(TIMED);
    const [start, end] = (await readFile(times, 'utf8')).split(' ').map(Number);
    return MEGABYTES / (end - start);
  }

  const rows = [];
  const ratios = [];
  for (const [kind, next] of Object.entries(workloads())) {
    const pieces = [];
    for (let bytes = 0; bytes < MEGABYTES * 1e6; bytes += Buffer.byteLength(pieces.at(-1))) pieces.push(next());
    writeFileSync(join(ours.project, 'output'), pieces.join(''));

    const speeds = [[], []];
    for (let round = 0; round < ROUNDS; round++)
      for (const [index, side] of [ours, tmux].entries()) speeds[index].push(await speedOf(side));
    const [own, peer] = speeds.map(median);
    ratios.push(own / peer);
    rows.push({
      work: `Ingest of ${kind} output`,
      ours: `${own.toFixed(0)} MB/s`,
      peer: `tmux ${peer.toFixed(0)} MB/s`,
      figure: `${(own / peer).toFixed(2)}x`,
      target: '1x or more',
      met: own >= peer,
    });
  }
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  return [
    ...rows,
    {
      work: 'Ingest, geometric mean',
      ours: '',
      peer: 'tmux',
      figure: `${mean.toFixed(2)}x`,
      target: '2x or more',
      met: mean >= 2,
    },
  ];
}
