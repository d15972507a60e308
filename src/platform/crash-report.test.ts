import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { awaitIpsReport, readIpsReport, readKernelLog } from './crash-report.ts';

test('a report counts only if it is about that very process', () => {
  const log = 'Out of memory: Killed process 4121 (node) total-vm:9000kB\nnode[77]: segfault at 0 ip 0';
  expect([4121, 77, 412].map((pid) => readKernelLog(log, pid))).toEqual([
    expect.stringContaining('out of memory'),
    expect.stringContaining('segmentation'),
    undefined,
  ]);
  const report = '{"app_name":"node"}\n{\n  "pid" : 501,\n  "exception" : {"type":"EXC_CRASH","signal":"SIGABRT"}\n}';
  expect([501, 50].map((pid) => readIpsReport(report, pid))).toEqual([
    'the daemon crashed with EXC_CRASH, SIGABRT',
    undefined,
  ]);
});

test('a report that comes late is found, past one that is half written', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'skerry-reports-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'node-1.ips'), '{}\n{"pid":');
  setTimeout(writeFileSync, 50, join(folder, 'node-2.ips'), '{}\n{"pid":501,"exception":{"signal":"SIGABRT"}}');
  expect(await awaitIpsReport(folder, 501, 0)).toBe('the daemon crashed with SIGABRT');
});
