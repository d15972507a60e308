/** Other processes: from /proc on Linux, and from `ps` on macOS, where it has not been run. */
import { execFile, spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { readlink } from 'node:fs/promises';
import { promisify } from 'node:util';
import { hasCode } from '../contract/errors.ts';
import type { Env } from './environment.ts';
import { readIfPresent } from './home.ts';

const isLinux = process.platform === 'linux';

/** macOS does not report sessions, so there `session` is the process group. */
export type Process = {
  pid: number;
  parent: number;
  session: number;
  zombie: boolean;
  /** Only on Linux. `start` is in ticks since the boot. */
  group?: number;
  start?: number;
};

const ps = (...args: string[]) => spawnSync('/bin/ps', args, { encoding: 'utf8', maxBuffer: Infinity }).stdout.trim();

function fromPs(...selection: string[]): Process[] {
  return ps('-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=', '-o', 'state=', ...selection)
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [pid, parent, group, state] = line.trim().split(/\s+/);
      return { pid: Number(pid), parent: Number(parent), session: Number(group), zombie: state?.[0] === 'Z' };
    });
}

export function processOf(pid: number): Process | undefined {
  if (!isLinux) return fromPs('-p', String(pid))[0];
  const stat = readIfPresent(`/proc/${pid}/stat`)?.toString();
  if (!stat) return undefined;
  // The name comes in parentheses, and may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [, parent = 0, group, session = 0] = fields.map(Number);
  return { pid, parent, group, session, start: Number(fields[19]), zombie: fields[0] === 'Z' };
}

export function allProcesses(): Process[] {
  if (!isLinux) return fromPs('-A');
  return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && processOf(Number(name))) || []);
}

/** The process and its ancestors, nearest first. Empty if it has ended. */
export function lineageOf(pid: number) {
  const lineage: Process[] = [];
  for (let next = processOf(pid); next; next = next.parent > 1 ? processOf(next.parent) : undefined) lineage.push(next);
  return lineage;
}

/** The living processes that `isRoot` picks, with all their descendants. */
export function familyOf(isRoot: (process: Process) => boolean) {
  const all = allProcesses();
  const children = new Map<number, Process[]>();
  for (const each of all) {
    const siblings = children.get(each.parent) ?? [];
    siblings.push(each);
    children.set(each.parent, siblings);
  }
  const family = new Set(all.filter(isRoot));
  for (const member of family) for (const child of children.get(member.pid) ?? []) family.add(child);
  return [...family].filter((member) => !member.zombie).map((member) => member.pid);
}

/** The children of this process's main thread, which is the one that adopts orphans. */
export function ownChildren() {
  const listed = readIfPresent(`/proc/self/task/${process.pid}/children`)?.toString();
  if (listed !== undefined) return listed.split(' ').filter(Boolean).map(Number);
  return isLinux ? allProcesses().flatMap((each) => (each.parent === process.pid ? each.pid : [])) : [];
}

/** The environment that a process started with; empty if it cannot be read. */
export function environmentOf(pid: number): Env {
  try {
    const entries = isLinux
      ? (readIfPresent(`/proc/${pid}/environ`)?.toString().split('\0') ?? [])
      : ps('-Eww', '-o', 'command=', '-p', String(pid)).split(' ');
    return Object.fromEntries(
      entries.flatMap((entry) => {
        const equals = entry.indexOf('=');
        return equals > 0 ? [[entry.slice(0, equals), entry.slice(equals + 1)] as const] : [];
      }),
    );
  } catch (error) {
    if (hasCode(error, 'EACCES', 'EPERM')) return {};
    throw error;
  }
}

/** With no UTF-8 locale, as under launchd, lsof prints each byte of other letters than ASCII's as `\xNN`. */
async function folderFromLsof(pid: number) {
  const { stdout } = await promisify(execFile)('/usr/sbin/lsof', ['-a', '-d', 'cwd', '-Fn', '-p', String(pid)]);
  return /^n(.+)$/m
    .exec(stdout)?.[1]
    ?.replaceAll(/(?:\\x[\da-f]{2})+/g, (bytes) => Buffer.from(bytes.replaceAll('\\x', ''), 'hex').toString());
}

/** Nothing if the process has ended or is another user's, or if its folder was deleted. */
export async function workingFolderOf(pid: number) {
  try {
    const path = await (isLinux ? readlink(`/proc/${pid}/cwd`) : folderFromLsof(pid));
    return path?.endsWith(' (deleted)') ? undefined : path;
  } catch {
    return undefined;
  }
}

export function isAlive(pid: number) {
  return processOf(pid)?.zombie === false;
}

/** Processes that have ended meanwhile, or that belong to another user, are passed over. */
export function signalAll(pids: number[], signal: NodeJS.Signals) {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch (error) {
      if (!hasCode(error, 'ESRCH', 'EPERM')) throw error;
    }
  }
}

export function commandOf(pid: number) {
  return isLinux
    ? (readIfPresent(`/proc/${pid}/cmdline`)?.toString().replaceAll('\0', ' ') ?? '')
    : ps('-ww', '-o', 'command=', '-p', String(pid));
}
