/** The login service, under a real systemd user manager that sees only a control group of its own. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { test } from '../harness/fixtures.ts';
import { createSandbox } from '../harness/sandbox.ts';
import { run, skerryIn } from '../harness/skerry.ts';

const MANAGER = `mount -t tmpfs none /sys/fs/cgroup && mount -t cgroup2 none /sys/fs/cgroup && exec /lib/systemd/systemd --user`;

async function logIn(env: Record<string, string>) {
  // systemd's programs work only where it seems to have booted the machine. This /run is the slow tier's own.
  mkdirSync('/run/systemd/system', { recursive: true });
  const [, mount] = / (\S+) cgroup2 /.exec(readFileSync('/proc/mounts', 'utf8'));
  const group = join(mount, `skerry-test-${process.hrtime.bigint()}`);
  mkdirSync(group);
  const enter = 'echo 0 > "$0/cgroup.procs" && exec unshare --mount --cgroup sh -c "$1"';
  const manager = spawn('sh', ['-c', enter, group, MANAGER], { env, stdio: 'ignore' });
  const ended = once(manager, 'exit');
  async function logOut() {
    manager.kill();
    await ended;
    if (existsSync(group)) await run(['find', group, '-depth', '-type', 'd', '-delete']);
  }
  onTestFinished(logOut);
  await expect
    .poll(async () => (await run(['systemctl', '--user', 'is-system-running'], { env })).stdout)
    .toMatch(/running|degraded/);
  return logOut;
}

const PROFILES = {
  bash: ['.profile', 'export FROM_PROFILE=present'],
  fish: ['.config/fish/config.fish', 'status is-login; and set -x FROM_PROFILE present'],
  tcsh: ['.login', 'setenv FROM_PROFILE present'],
};

test.for(Object.keys(PROFILES))(
  "it starts at login with %s's environment, and a restart ends no terminal",
  async (shell) => {
    const sandbox = createSandbox();
    const home = join(sandbox.userHome, `it's 100% "$mine"!a \\\\ b`);
    const skerry = skerryIn({
      ...sandbox,
      home,
      env: { ...sandbox.env, SKERRY_HOME: home, XDG_RUNTIME_DIR: sandbox.tmp, SHELL: `/bin/${shell}` },
    });
    onTestFinished(skerry.dispose);
    const { env } = skerry;
    const [profile, line] = PROFILES[shell];
    mkdirSync(join(skerry.userHome, '.config/fish'), { recursive: true });
    writeFileSync(join(skerry.userHome, profile), `${line}\n`);

    const logOut = await logIn(env);
    const { file } = await skerry.json('service', 'install');
    const { id } = await skerry.call('terminal.open', { command: 'echo $FROM_PROFILE; cat' });
    await expect.poll(() => skerry.read(id)).toContain('present');

    const [{ pid }, before] = [skerry.session(), await skerry.call('terminal.list', {})];
    expect(await run(['systemctl', '--user', 'restart', file.split('/').at(-1)], { env })).toMatchObject({ code: 0 });
    expect([skerry.session().pid === pid, await skerry.call('terminal.list', {})]).toEqual([false, before]);

    await skerry.json('quit');
    await logOut();
    await logIn(env);
    await expect.poll(async () => (await skerry.cli('status')).code).toBe(0);

    expect(await skerry.json('service', 'remove')).toEqual({ removed: true });
    expect([existsSync(file), (await skerry.cli('status')).code]).toEqual([false, 0]);
    await skerry.json('quit');
  },
);
