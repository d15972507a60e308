import fc from 'fast-check';
import { expect, test } from 'vitest';
import { afterPrompt, afterTyping } from './draft.ts';

const typed = (keys: string) => afterTyping(undefined, keys);

test.for([
  ['a letter', 'a', true],
  ['a paste', '\x1b[200~one\rtwo\x1b[201~', true],
  ['a recalled prompt', '\x1b[A', true],
  ['text that was deleted again', 'a😀\x7f\x7f', false],
  ['a deletion after the cursor moved', 'ab\x1b[D\x7f\x7f', true],
  ['Ctrl+C', 'abc\x1b[99;5u', false],
  ['Esc and Shift+Tab', '\x1b[27u\x1b[Z', false],
  ['a slash command', '/model\r', false],
  ['an Enter that the CLI has not confirmed', 'see @file\r', true],
])('%s', ([, keys, isDraft]) => expect(Boolean(typed(keys))).toBe(isDraft));

test('a prompt clears the draft that was submitted, and not one begun since', () => {
  expect(afterPrompt(typed('one\r'))).toBeUndefined();
  expect(afterPrompt(typed('one\rt'))).toBeDefined();
});

test('whatever came before, a letter makes a draft, and it does not matter how keys are batched', () => {
  const keys = fc.array(
    fc.constantFrom('a', '/', '\r', '\x7f', '\x03', '\x1b[A', '\x1b[D', '\x1b[13;2u', '\x1b[200~x\x1b[201~'),
  );
  const check = (each: string[]) => {
    expect(each.reduce(afterTyping, undefined)).toEqual(typed(each.join('')));
    expect(afterPrompt(typed(`${each.join('')}z`))).toBeDefined();
  };
  fc.assert(fc.property(keys, check), { seed: 1 });
});
