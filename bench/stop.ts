/** Stop all on fifty light agents, which replay Claude Code's signals and note when the Esc reaches them. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ms, withSkerry, type Row } from './measure.ts';

const AGENTS = 50;

const LIGHT_AGENT = String.raw`#!/bin/bash
signal() { curl -s -H "Authorization: Bearer $SKERRY_TOKEN" -d '{"session_id":"s","hook_event_name":"'$1'"}' "$SKERRY_URL/hook"; }
stty raw
signal SessionStart; signal UserPromptSubmit
read -rn 1
echo $EPOCHREALTIME > stopped-$SKERRY_TERMINAL
read -r
`;

export const measure = () =>
  withSkerry(async ({ bin, project, call }): Promise<Row[]> => {
    writeFileSync(join(bin, 'claude'), LIGHT_AGENT, { mode: 0o755 });
    for (let count = 0; count < AGENTS; count++) await call('agent.launch', { provider: 'claude', cwd: project });
    while ((await call('agent.list', {})).agents.some(({ status }) => status !== 'working')) await sleep(100);

    const start = Date.now();
    await call('control.stop', {});
    await sleep(3000);
    const times = readdirSync(project).map((name) => 1000 * Number(readFileSync(join(project, name), 'utf8')) - start);
    const slowest = times.length === AGENTS ? Math.max(...times) : Infinity;
    return [
      {
        work: `Stop all, until the last of ${AGENTS} agents is interrupted`,
        ours: ms(slowest),
        peer: '',
        figure: ms(slowest),
        target: 'under 500 ms',
        met: slowest < 500,
      },
    ];
  });
