import { mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { OutputLog } from './output-log.ts';

const LIMITS = { segmentBytes: 50, keptBytes: 200, memoryBytes: 30 };
const root = mkdtempSync(join(tmpdir(), 'skerry-log-'));
afterAll(() => rmSync(root, { recursive: true }));

/** Checks each kept byte against `all`, and returns how many there are. */
function check(log: OutputLog, all: Buffer) {
  let kept = 0;
  for (let next = 0; next < log.end;) {
    const { offset, bytes } = log.read(next, 37);
    expect(bytes).toEqual(all.subarray(offset, offset + bytes.length));
    kept += bytes.length;
    next = offset + bytes.length;
  }
  return kept;
}

const piece = fc.uint8Array({ maxLength: 120, size: 'max' });

test('the log keeps the newest bytes at their offsets, within its cap, and a later keeper finds them', () => {
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const folder = mkdtempSync(`${root}/`);
      const log = new OutputLog(folder, () => true, LIMITS);
      for (const bytes of pieces) log.append(bytes);
      log.close();
      const all = Buffer.concat(pieces);
      for (const each of [log, new OutputLog(folder, () => true, LIMITS)]) {
        expect(each.end).toBe(all.length);
        expect(check(each, all)).toBeGreaterThanOrEqual(Math.min(all.length, LIMITS.keptBytes));
        expect(each.end - each.start).toBeLessThanOrEqual(LIMITS.keptBytes + 2 * LIMITS.segmentBytes);
      }
    }),
    { seed: 5, numRuns: 60 },
  );
});

test('as history goes off and on, the newest bytes stay readable, and only those written while on reach the disk', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.boolean(), fc.nat(120))), (steps) => {
      const folder = mkdtempSync(`${root}/`);
      const pieces = steps.map(([on, length]) => Buffer.alloc(length, Number(on)));
      let onDisk = true;
      const log = new OutputLog(folder, () => onDisk, LIMITS);
      for (const bytes of pieces) {
        onDisk = bytes[0] === 1;
        log.append(bytes);
      }
      log.close();
      const all = Buffer.concat(pieces);
      expect(check(log, all)).toBeGreaterThanOrEqual(Math.min(all.length, LIMITS.memoryBytes));
      check(new OutputLog(folder, () => true, LIMITS), Buffer.from(all.map((on) => on || 2)));
    }),
    { seed: 6, numRuns: 60 },
  );
});

test('what the disk refuses is kept in memory, and the disk is tried again', () => {
  const folder = mkdtempSync(`${root}/`);
  const log = new OutputLog(folder, () => true, LIMITS);
  symlinkSync(join(root, 'missing/file'), join(folder, '50.out'));
  const all = Buffer.from(Array.from({ length: 100 }, (_, index) => index));
  log.append(all);
  log.close();
  expect(check(log, all)).toBe(100);
  expect(readdirSync(folder)).toEqual(['0.out', '80.out']);
});
