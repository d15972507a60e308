/** What the system recorded about the end of a process. */
import { execFile } from 'node:child_process';
import { readdir, readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { poll } from './patience.ts';

const TIMEOUT_MS = 1000;

/** macOS writes its report some seconds after the crash, and by then the next daemon has long been running. */
const REPORT_LAG_MS = 5000;

/** From the kernel's lines in the journal. */
export function readKernelLog(text: string, pid: number) {
  if (text.includes(`Killed process ${pid} (`)) return 'the system ran out of memory and ended the daemon';
  return text.includes(`[${pid}]: segfault`) ? 'the daemon had a segmentation fault' : undefined;
}

/** An .ips report is one line of JSON about the app, and then JSON about the crash. */
export function readIpsReport(text: string, pid: number) {
  const crash = JSON.parse(text.slice(text.indexOf('\n'))) as {
    pid?: number;
    exception?: { type?: string; signal?: string };
  };
  const { type, signal } = crash.exception ?? {};
  return crash.pid === pid ? `the daemon crashed with ${[type, signal].filter(Boolean).join(', ')}` : undefined;
}

async function onLinux(pid: number, since: number) {
  const args = ['--dmesg', '--quiet', '--output=cat', '--lines=2000', `--since=@${Math.floor(since / 1000)}`];
  return readKernelLog((await promisify(execFile)('journalctl', args, { timeout: TIMEOUT_MS })).stdout, pid);
}

export function awaitIpsReport(folder: string, pid: number, since: number) {
  const causeIn = async (path: string) =>
    (await stat(path)).mtimeMs >= since && readIpsReport(await readFile(path, 'utf8'), pid);

  return poll(async () => {
    const names = (await readdir(folder).catch(() => [])).filter((name) => /^node-.*\.ips$/.test(name));
    // One may be half written.
    const causes = await Promise.all(names.map((name) => causeIn(join(folder, name)).catch(() => undefined)));
    return causes.find(Boolean);
  }, REPORT_LAG_MS);
}

const onMac = (pid: number, since: number) =>
  awaitIpsReport(join(homedir(), 'Library/Logs/DiagnosticReports'), pid, since);

/** Many systems keep no such record, or keep it from this user. */
export const crashReportOf = (pid: number, since: number) =>
  (process.platform === 'darwin' ? onMac : onLinux)(pid, since).catch(() => undefined);
