import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linesBackward, linesForward } from './jsonl.ts';
import { lastingArgs } from './lasting-args.ts';

const fileOf = (bytes: Buffer) => ({
  read: async (buffer, _offset, length, position) => ({
    buffer,
    bytesRead: bytes.copy(buffer, 0, position, position + length),
  }),
});

async function all(lines) {
  const found = [];
  for await (const line of lines) found.push(line);
  return found;
}

test('both directions give every whole line and its place, and never the half-written one', async () => {
  const line = fc
    .tuple(fc.constantFrom('', 'a', 'é', '😀'), fc.oneof(fc.nat(5), fc.nat(200_000)))
    .map(([unit, count]) => unit.repeat(count));
  const check = async (lines: string[], half: string) => {
    const bytes = Buffer.from([...lines, half].join('\n'));
    const forward = await all(linesForward(fileOf(bytes), 0, bytes.length));
    expect(forward.map(({ text }) => text)).toEqual(lines);
    expect(forward.map(({ start, end }) => bytes.toString('utf8', start, end - 1))).toEqual(lines);
    expect((await all(linesBackward(fileOf(bytes), bytes.length))).toReversed()).toEqual(forward);
  };
  await fc.assert(fc.asyncProperty(fc.array(line, { maxLength: 6 }), line, check), { seed: 1, numRuns: 40 });
});

test('a resumed agent keeps its flags, and loses its prompt and its choice of conversation', () => {
  const flags = { '--model': 1, '--add-dir': Infinity, '--restricted': 0 };
  const args = [
    '--resume',
    'old',
    '--model',
    'm',
    'do this',
    '--add-dir',
    'a',
    'b',
    '--restricted',
    'x',
    '--model=n',
    'y',
    '--',
    '--model',
  ];
  expect(lastingArgs(args, flags)).toEqual(['--model', 'm', '--add-dir', 'a', 'b', '--restricted', '--model=n']);
});
