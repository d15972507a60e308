/** `skerry claude`, and so for each provider. */
import { spawnSync } from 'node:child_process';
import { SkerryError } from '../contract/errors.ts';
import { attachTo, requireTerminal } from './attach.ts';
import { call } from './daemon-address.ts';
import { start } from './life.ts';

const env = process.env as Record<string, string>;

/** This starts no conversation, so it needs no agent and leaves no card. */
async function printVersion(provider: string) {
  await start();
  const { path, name, install } =
    (await call('provider.list', { env })).providers.find(({ id }) => id === provider) ?? {};
  if (!path) throw new SkerryError('NOT_FOUND', `${name} was not found. Install it with: ${install}`);
  process.exitCode = spawnSync(path, ['--version'], { stdio: 'inherit' }).status ?? 1;
}

export async function launchHere(provider: string, args: string[]) {
  if (args.join(' ') === '--version') return printVersion(provider);
  requireTerminal();
  await start();
  const { id } = await call('agent.launch', { provider, args, cwd: process.cwd(), env });
  return attachTo(id);
}
