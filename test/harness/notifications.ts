import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Sandbox } from './sandbox.ts';
import { run } from './skerry.ts';

/** A desktop of the sandbox's own: an X server, a session bus, and dunst. Start it before Skerry. */
export async function startNotifications({ env, root }: Sandbox) {
  function start(file: string, args: string[], more = {}) {
    const child = spawn(file, args, { env: { ...env, ...more }, stdio: ['ignore', 'pipe', 'ignore'] });
    onTestFinished(() => void child.kill());
    return child.stdout;
  }
  const firstLine = async (output) => String((await once(output, 'data'))[0]).trim();

  const DISPLAY = `:${await firstLine(start('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp']))}`;
  const address = `--address=unix:path=${join(root, 'bus')}`;
  env.DBUS_SESSION_BUS_ADDRESS = await firstLine(start('dbus-daemon', ['--session', '--print-address', address]));

  let printed = '';
  start('dunst', ['-print'], { DISPLAY }).on('data', (bytes) => (printed += bytes));
  const names = ['dbus-send', '--print-reply', '--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.ListNames'];
  await expect.poll(async () => (await run(names, { env })).stdout).toContain('org.freedesktop.Notifications');

  /** Each notification that dunst has received, as its title and its markup. */
  return () => [...printed.matchAll(/summary: '(.*)'\n\s*body: '(.*)'/g)].map(([, title, body]) => [title, body]);
}
