import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextCondition, statusOf } from './condition.ts';

const signal = fc.constantFrom(
  { type: 'ready' },
  { type: 'silent' },
  { type: 'prompted' },
  { type: 'working', step: 'Bash ls' },
  { type: 'dialog', reason: 'A dialog' },
  { type: 'turnEnded', reply: 'Done' },
  { type: 'turnEnded', background: 1 },
  { type: 'turnFailed', error: 'Boom' },
  { type: 'limited', resetsAt: 5 },
  { type: 'resetKnown', resetsAt: 6 },
  { type: 'atPrompt' },
  { type: 'exited', exitCode: 0 },
  { type: 'exited', exitCode: 3 },
);

const after = (signals) => signals.reduce(nextCondition, { phase: 'starting' });
const statusAfter = (...signals) => statusOf(after(signals)).status;
const forAll = (check) => fc.assert(fc.property(fc.array(signal), signal, check), { seed: 1 });

test('a doubled signal changes nothing', () => {
  forAll((history, last) => void expect(after([...history, last, last])).toEqual(after([...history, last])));
});

test('nothing that comes late brings an exited agent back, or makes it need the person', () => {
  forAll((history, late) => {
    const ended = after([...history, { type: 'exited', exitCode: 0 }]);
    expect(nextCondition(ended, late)).toEqual(ended);
    expect(['done', 'failed']).toContain(statusOf(ended, 'Run ls').status);
  });
});

test('an agent at its prompt is never working, whatever came before', () => {
  forAll(
    (history) =>
      void expect(['working', 'starting', 'needs-you']).not.toContain(statusAfter(...history, { type: 'atPrompt' })),
  );
});

test('a failure or a limit stays until the next turn, and a compaction does not end one', () => {
  expect(statusAfter({ type: 'turnFailed', error: 'Boom' }, { type: 'atPrompt' })).toBe('failed');
  expect(statusAfter({ type: 'limited' }, { type: 'atPrompt' })).toBe('limited');
  expect(statusAfter({ type: 'limited' }, { type: 'prompted' }, { type: 'ready' })).toBe('working');
  expect(statusAfter({ type: 'ready' }, { type: 'silent' })).toBe('idle');
  expect(statusAfter({ type: 'exited' })).toBe('unknown');
});
