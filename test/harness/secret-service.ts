import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Sandbox } from './sandbox.ts';
import { run } from './skerry.ts';

/** A session bus of the sandbox's own, with gnome-keyring unlocked on it. Returns the variables that lead there. */
export async function startSecretService({ root, tmp, env }: Sandbox) {
  const address = `unix:path=${join(root, 'bus')}`;
  const bus = { DBUS_SESSION_BUS_ADDRESS: address };
  // It names no services, so that the bus starts nothing by itself.
  const policy =
    '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>';
  writeFileSync(
    join(root, 'bus.conf'),
    `<busconfig><type>session</type><listen>${address}</listen>${policy}</busconfig>`,
  );

  function start(file: string, ...args: string[]) {
    const child = spawn(file, args, {
      env: { ...env, ...bus, XDG_RUNTIME_DIR: tmp },
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    onTestFinished(() => void child.kill());
    return child;
  }
  await once(start('dbus-daemon', `--config-file=${join(root, 'bus.conf')}`, '--print-address').stdout, 'data');
  start('gnome-keyring-daemon', '--foreground', '--unlock', '--components=secrets').stdin.end('password');

  const ask = [
    'dbus-send',
    '--print-reply',
    '--dest=org.freedesktop.secrets',
    '/org/freedesktop/secrets',
    'org.freedesktop.Secret.Service.ReadAlias',
    'string:default',
  ];
  await expect.poll(async () => (await run(ask, { env: { ...env, ...bus } })).stdout).toContain('/collection/');
  return bus;
}
