/** Starting a keeper, and hearing how that went. The CLI does this, and so does a daemon whose keeper died. */
import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { SUCCESSOR } from '../contract/keeper.ts';
import { inheritable } from './environment.ts';
import type { Home } from './home.ts';
import { keeperCommand } from './installation.ts';

/** The keeper writes one of these to its standard output, then closes it. */
export type StartReport = { outcome: 'ready' } | { outcome: 'taken' } | { outcome: 'failed'; reason: string };

export function spawnKeeper(home: Home, port?: number | typeof SUCCESSOR) {
  const [node = '', ...args] = keeperCommand;
  const keeper = spawn(node, port === undefined ? args : [...args, String(port)], {
    cwd: '/',
    // The daemon has the hub's key, and nothing that it starts does.
    env: { ...inheritable(process.env), SKERRY_HOME: home.root, SKERRY_HUB_KEY: process.env.SKERRY_HUB_KEY },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  keeper.unref();
  return keeper;
}

export async function reportOf(keeper: { stdout: Readable; stderr: Readable }): Promise<StartReport> {
  const [report, complaints] = await Promise.all([text(keeper.stdout), text(keeper.stderr)]);
  return report
    ? (JSON.parse(report) as StartReport)
    : { outcome: 'failed', reason: `The keeper could not start.\n${complaints.trim()}` };
}
