import { spawnSync } from 'node:child_process';
import { Agent } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { httpCall } from '../src/client/http.ts';
import type { Skerry } from '../test/harness/skerry.ts';
import { cpuMs, median, ms, residentMb, sample, timed, withSkerry, type Row } from './measure.ts';

const REST_MS = 10_000;

async function cliCall({ command, env }: Skerry): Promise<Row> {
  function run([file, ...args]: string[]) {
    if (spawnSync(file, args, { env }).status !== 0) throw new Error(`${args.join(' ')} failed`);
  }
  const [empty, ours] = [[], []];
  for (let round = 0; round < 40; round++) {
    empty.push(await timed(() => run([process.execPath, '-e', ''])));
    ours.push(await timed(() => run([...command, 'terminal', 'list'])));
  }
  const ratio = median(ours) / median(empty);
  return {
    work: 'A CLI call',
    ours: ms(median(ours)),
    peer: `empty Node: ${ms(median(empty))}`,
    figure: `${ratio.toFixed(2)}x`,
    target: 'at most 2x',
    met: ratio <= 2,
  };
}

async function start(skerry: Skerry): Promise<Row> {
  const times = [];
  for (let round = 0; round < 7; round++) {
    await skerry.json('quit');
    times.push(await timed(skerry.start));
  }
  const figure = median(times);
  return {
    work: '`skerry start` until ready',
    ours: ms(figure),
    peer: '',
    figure: ms(figure),
    target: 'under 1 s',
    met: figure < 1000,
  };
}

async function action(skerry: Skerry, how: string, keepAlive: boolean): Promise<Row> {
  const agent = new Agent({ keepAlive });
  const call = httpCall({ socket: skerry.session().socket }, {}, agent);
  const figure = median(await sample(1000, () => call('terminal.list', {})));
  agent.destroy();
  return {
    work: `An action over the socket, ${how}`,
    ours: ms(figure),
    peer: '',
    figure: ms(figure),
    target: 'under 2 ms',
    met: figure < 2,
  };
}

async function atRest(skerry: Skerry): Promise<Row[]> {
  const { pid, keeperPid } = await skerry.call('daemon.status', {});
  async function cpuAfter(pauseMs: number, work: string): Promise<Row> {
    await sleep(pauseMs);
    const before = cpuMs(pid) + cpuMs(keeperPid);
    await sleep(REST_MS);
    const share = (100 * (cpuMs(pid) + cpuMs(keeperPid) - before)) / REST_MS;
    const figure = `${share.toFixed(2)}% of a core`;
    return { work, ours: figure, peer: '', figure, target: 'under 0.5%', met: share < 0.5 };
  }
  const early = await cpuAfter(2000, 'CPU at rest, 2 to 12 s after a start');
  const [daemon, keeper] = [residentMb(pid), residentMb(keeperPid)];
  const memory = `${Math.round(daemon + keeper)} MB`;
  return [
    early,
    await cpuAfter(REST_MS, 'CPU at rest, 22 to 32 s after a start'),
    {
      work: 'Memory at rest',
      ours: `daemon ${Math.round(daemon)} MB, keeper ${Math.round(keeper)} MB`,
      peer: '',
      figure: memory,
      target: 'under 160 MB',
      met: daemon + keeper < 160,
    },
  ];
}

export const measure = () =>
  withSkerry(async (skerry) => {
    const started = await start(skerry);
    await skerry.call('terminal.open', {});
    return [
      started,
      ...(await atRest(skerry)),
      await cliCall(skerry),
      await action(skerry, 'on one connection', true),
      await action(skerry, 'on a new connection', false),
    ];
  });
