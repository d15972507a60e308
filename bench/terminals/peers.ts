/** Skerry and a tmux server in one sandbox, each able to open a terminal of the same size. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox } from '../../test/harness/sandbox.ts';
import { run, skerryIn } from '../../test/harness/skerry.ts';

export const SIZE = { cols: 120, rows: 40 };

const TMUX_CONFIG = 'set -g history-limit 10000\nset -g status off\nset -s exit-empty off\nset -s escape-time 0\n';

export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)];

function sumOver(pids: number[], file: string, pick: (text: string) => number) {
  return pids.reduce((sum, pid) => sum + pick(readFileSync(`/proc/${pid}/${file}`, 'utf8')), 0);
}

export const megabytesOf = (pids: number[]) =>
  sumOver(pids, 'status', (text) => Number(/VmRSS:\s+(\d+)/.exec(text)[1]) / 1024);

/** User and system time of all threads, which the kernel counts in hundredths of a second. */
export const cpuSecondsOf = (pids: number[]) =>
  sumOver(pids, 'stat', (text) => {
    const [user, system] = text
      .slice(text.lastIndexOf(')') + 2)
      .split(' ')
      .slice(11);
    return (Number(user) + Number(system)) / 100;
  });

async function startTmux({ root, project, env }) {
  writeFileSync(join(root, 'tmux.conf'), TMUX_CONFIG);
  const command = ['tmux', '-u', '-S', join(root, 'tmux.sock'), '-f', join(root, 'tmux.conf')];
  const tell = async (...args: string[]) => (await run([...command, ...args], { cwd: project, env })).stdout.trim();
  return {
    command,
    tell,
    pids: [Number(await tell('start-server', ';', 'display', '-p', '#{pid}'))],
    open: (line: string) => tell('new', '-dP', '-x', String(SIZE.cols), '-y', String(SIZE.rows), line),
    read: (id: string) => tell('capture-pane', '-p', '-t', id),
  };
}

export async function withBoth(section) {
  const skerry = skerryIn(createSandbox());
  await skerry.start();
  const { pid, keeperPid } = await skerry.call('daemon.status', {});
  const open = async (command: string) =>
    (await skerry.call('terminal.open', { command, cwd: skerry.project, ...SIZE })).id;
  const tmux = await startTmux(skerry);
  try {
    return await section({ ...skerry, open, pids: [pid, keeperPid] }, tmux);
  } finally {
    await tmux.tell('kill-server');
    await skerry.dispose();
  }
}
