import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyOutput, joined, size, stateOf } from '../../../test/harness/output.ts';
import { Screen } from './screen.ts';

function screenAfter(output: string, picture = { cols: 10, rows: 3 }, options = {}) {
  const screen = new Screen(picture, options);
  screen.write(Buffer.from(output));
  return screen;
}

test('a snapshot brings a blank terminal to the same cells and modes', () => {
  fc.assert(
    fc.property(size, joined(anyOutput), (dimensions, output) => {
      const screen = screenAfter(output, dimensions);
      expect(stateOf(new Screen(screen.picture()))).toEqual(stateOf(screen));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a snapshot keeps what the emulator does not: modifyOtherKeys and chosen colours', () => {
  let answers = '';
  const before = screenAfter('\x1b[>4;2m\x1b]11;#102030\x07\x1b]4;1;red\x07');
  const after = screenAfter('\x1b]11;?\x07', before.picture(), { answer: (text: string) => (answers += text) });
  expect(answers).toBe('\x1b]11;rgb:1010/2020/3030\x1b\\');
  expect(after.snapshot()).toContain('\x1b]4;1;red\x07\x1b[>4;2m');
  expect(screenAfter('\x1b[>4;2m\x1b[>4m').snapshot()).not.toContain('\x1b[>4');
});

test('lines are joined where they wrapped, also around a wide character', () => {
  expect(screenAfter('123456789漢字\r\n123456789 x').lines('all')).toEqual(['123456789漢字', '123456789 x']);
});

test('huge counts are ignored', () => {
  const counts = Array.from('bSTLMIZ^', (final) => `\x1b[2000000000${final}`).join('');
  expect(screenAfter(`a${counts}b`).lines('all')).toEqual(['ab']);
});
