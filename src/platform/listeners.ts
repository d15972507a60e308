/** What listens on TCP ports: from /proc on Linux, and from `netstat` and `lsof` on macOS, where it has not been run. */
import { execFile } from 'node:child_process';
import { readdirSync, readlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';

const isLinux = process.platform === 'linux';

/** A row whose state is 0A, which is "listening": its port in hex, and six fields after the state its inode. */
const PROC_ROW = /^ *\d+: \w+:(\w+) \S+ 0A(?: +\S+){5} +(\d+)/gm;
const NETSTAT_ROW = /\.(\d+) +\*\.\* +LISTEN/g;

/** lsof fails when it finds nothing. */
const outputOf = (file: string, ...args: string[]) =>
  promisify(execFile)(file, args).then(
    ({ stdout }) => stdout,
    () => '',
  );

async function socketsInProc() {
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/net/${name}`, 'utf8').catch(() => '')),
  );
  return Array.from(tables.join('').matchAll(PROC_ROW), ([, port = '', inode]) => ({
    port: Number.parseInt(port, 16),
    link: `socket:[${inode}]`,
  }));
}

/** In order. */
export async function listeningPorts() {
  const ports = isLinux
    ? (await socketsInProc()).map(({ port }) => port)
    : Array.from((await outputOf('/usr/sbin/netstat', '-anp', 'tcp')).matchAll(NETSTAT_ROW), ([, port]) =>
        Number(port),
      );
  return [...new Set(ports)].toSorted((a, b) => a - b);
}

/** A process may be another user's, and it or one of its descriptors may go while we look. */
function unlessGone<Result>(read: () => Result) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function holdsAny(pid: string, links: Set<string | undefined>) {
  const descriptors = unlessGone(() => readdirSync(`/proc/${pid}/fd`)) ?? [];
  return descriptors.some((fd) => links.has(unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`))));
}

/** This user's processes that listen on a port. */
export async function listenersOn(port: number) {
  if (!isLinux) {
    const pids = await outputOf('/usr/sbin/lsof', '-t', `-iTCP:${port}`, '-sTCP:LISTEN');
    return (pids.match(/\d+/g) ?? []).map(Number);
  }
  const links = new Set((await socketsInProc()).filter((each) => each.port === port).map(({ link }) => link));
  if (links.size === 0) return [];
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && holdsAny(name, links))
    .map(Number);
}
