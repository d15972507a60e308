import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { anyOutput, flowing, joined, size, stateOf } from '../../../test/harness/output.ts';
import { Emulation } from './emulation.ts';
import { Screen } from './screen.ts';

const options = { scrollbackRows: 3 };
const cuts = fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1 });

function feed(emulation: Emulation, bytes: Buffer, lengths: number[], afterEach = (_text: string) => {}) {
  for (let at = 0, index = 0; at < bytes.length; index++) {
    const piece = bytes.subarray(at, (at += lengths[index % lengths.length]));
    afterEach(emulation.take(piece, emulation.received).text);
  }
}

function finish(emulation: Emulation) {
  while (!emulation.work('empty'));
  return emulation.screen;
}

test('passing over lines that scroll away gives the same screen as emulating them', () => {
  const lines = fc.array(joined(flowing, 4), { maxLength: 60, size: 'max' }).map((all) => all.join('\r\n'));
  let skipping = 0;
  fc.assert(
    fc.property(size, joined(anyOutput, 15), lines, joined(anyOutput, 5), cuts, (dimensions, ...given) => {
      const parts = given.slice(0, 3).map((part) => Buffer.from(part as string));
      const all = Buffer.concat(parts);
      const full = new Screen(dimensions, options);
      full.write(all);

      const lazy = new Emulation({ ...dimensions, offset: 0 }, options);
      const write = vi.spyOn(lazy.screen, 'write');
      for (const part of parts) feed(lazy, part, given[3]);
      expect(stateOf(finish(lazy))).toEqual(stateOf(full));
      if (write.mock.calls.reduce((sum, [bytes]) => sum + bytes.length, 0) < all.length) skipping++;
    }),
    { seed: 2, numRuns: 300 },
  );
  expect(skipping).toBeGreaterThan(120);
});

test('however output is cut, it is passed on whole, and only up to a point between sequences', () => {
  fc.assert(
    fc.property(joined(anyOutput), fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }), (output, lengths) => {
      const emulation = new Emulation({ cols: 10, rows: 3, offset: 0 });
      let passed = '';
      feed(emulation, Buffer.from(output), lengths, (text) => {
        passed += text;
        expect(finish(emulation).core._inputHandler._parser.currentState).toBe(0);
        expect(Buffer.from(text, 'latin1').toString()).not.toContain('\uFFFD');
      });
      expect(Buffer.from(passed, 'latin1').toString()).toBe(output);
    }),
    { seed: 3, numRuns: 200 },
  );
});

test('any bytes and sizes leave a screen that can be read and put to rest', () => {
  const noise = fc.oneof(fc.uint8Array(), joined(anyOutput, 10), size);
  fc.assert(
    fc.property(fc.array(noise, { size: 'medium' }), (steps) => {
      const emulation = new Emulation({ cols: 10, rows: 3, offset: 0 }, options);
      for (const step of steps) {
        if (typeof step === 'object' && 'cols' in step) emulation.resize(step);
        else emulation.take(Buffer.from(step), emulation.received);
      }
      emulation.rest(finish(emulation).picture());
      expect(emulation.screen.size).toEqual(emulation.size);
    }),
    { seed: 4, numRuns: 200 },
  );
});
