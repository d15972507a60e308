/** Skerry and a tmux server in one sandbox, each able to open a terminal of the same size. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../test/harness/skerry.ts';
import { withSkerry, type Row } from '../measure.ts';

export const SIZE = { cols: 120, rows: 40 };

const TMUX_CONFIG = 'set -g history-limit 10000\nset -g status off\nset -s exit-empty off\nset -s escape-time 0\n';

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

export const withBoth = (section): Promise<Row[]> =>
  withSkerry(async (skerry) => {
    const { pid, keeperPid } = await skerry.call('daemon.status', {});
    const open = async (command: string) =>
      (await skerry.call('terminal.open', { command, cwd: skerry.project, ...SIZE })).id;
    const tmux = await startTmux(skerry);
    try {
      return await section({ ...skerry, open, pids: [pid, keeperPid] }, tmux);
    } finally {
      await tmux.tell('kill-server');
    }
  });
