/** Whether this machine can run a sandbox, and what a sandbox's own program must be kept from. */
import { spawnSync } from 'node:child_process';
import type { Env } from './environment.ts';
import { findProgram, foldersOnPath } from './folders.ts';
import { installation } from './installation.ts';

/** Each program, and the package that has it in most distributions. */
const LINUX_TOOLS = { bwrap: 'bubblewrap', socat: 'socat', rg: 'ripgrep', setsid: 'util-linux', bash: 'bash' };

const PROBE = '--unshare-user --unshare-pid --unshare-net --ro-bind / / --dev /dev --proc /proc'.split(' ');
const PROBE_MS = 5000;

const isSystems = (folder: string) => Number(/^(?:\/usr)?\/bin$/.test(folder));

/** The system's own come first, since PATH may begin with a project's. */
export const toolFolders = () => foldersOnPath(process.env.PATH).toSorted((a, b) => isSystems(b) - isSystems(a));

let hasWorked = false;

/** Why there is no sandbox, and what to do about it. Nothing if there is one. */
export function sandboxProblem() {
  if (process.platform !== 'linux') return undefined;
  const folders = toolFolders();
  const missing = Object.entries(LINUX_TOOLS).flatMap(([tool, name]) => (findProgram(tool, folders) ? [] : name));
  if (missing.length > 0) return `Install what it needs, on Debian with \`sudo apt install ${missing.join(' ')}\`.`;
  if (!findProgram(installation.sandbox.seccomp, [])) return `It has no system call filter for ${process.arch}.`;
  if (hasWorked) return undefined;

  const { status, stderr } = spawnSync('bwrap', [...PROBE, installation.sandbox.seccomp, '/bin/sh', '-c', ':'], {
    env: { PATH: folders.join(':') },
    timeout: PROBE_MS,
    encoding: 'utf8',
  });
  hasWorked = status === 0;
  return hasWorked
    ? undefined
    : `bubblewrap does not run here (${stderr.trim()}). Allow unprivileged user namespaces, on Ubuntu with \`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0\`.`;
}

/** These load code, perhaps from the project, so they go by another name until they are inside. */
const LOADS_CODE = /^(?=NODE_|LD_|DYLD_|OPENSSL_)/;
const DISARMED = /^SKERRY_INSIDE_/;

const renamed = (env: Env, pattern: RegExp, to: string) =>
  Object.fromEntries(Object.entries(env).map(([name, value]) => [name.replace(pattern, to), value]));

export const disarmed = (env: Env) => renamed(env, LOADS_CODE, 'SKERRY_INSIDE_');
export const rearmed = (env: Env) => renamed(env, DISARMED, '');
