/** Stop all on fifty light agents, which replay Claude Code's signals and note when the Esc reaches them. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { installLightAgent } from '../test/harness/light-agent.ts';
import { ms, row, withSkerry } from './measure.ts';

const AGENTS = 50;
const SETTLE_MS = 3000;

export const measure = () =>
  withSkerry(async (skerry) => {
    const { project: cwd, call } = skerry;
    installLightAgent(skerry);
    for (let count = 0; count < AGENTS; count++)
      await call('agent.launch', { provider: 'claude', cwd, prompt: 'wait-1' });
    while ((await call('agent.list', {})).agents.some(({ status }) => status !== 'working')) await sleep(100);
    await sleep(SETTLE_MS);

    const start = Date.now();
    await call('control.stop', {});
    await sleep(SETTLE_MS);
    const stops = [...readFileSync(join(cwd, 'ledger'), 'utf8').matchAll(/^stopped (.+)/gm)];
    const slowest = stops.length === AGENTS ? Math.max(...stops.map(([, at]) => 1000 * Number(at) - start)) : Infinity;
    return [
      row(`Stop all, until the last of ${AGENTS} agents is interrupted`, ms(slowest), 'under 500 ms', slowest < 500),
    ];
  });
