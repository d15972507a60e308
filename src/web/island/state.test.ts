import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AT_REST, next } from './state.ts';

const unchosen = fc.record({ type: fc.constantFrom('hover', 'leave', 'alert', 'settled') });
const move = fc.oneof(
  unchosen,
  fc.record({ type: fc.constantFrom('toggle', 'close') }),
  fc.record({ type: fc.constant('go'), view: fc.constantFrom('home', 'inbox', 'limits') }),
  fc.record({ type: fc.constant('enter'), tab: fc.constantFrom('a', 'b', undefined) }),
);
const after = (state, moves) => moves.reduce((now, each) => next(now, each), state);

test('what the person chose is never changed by a hover or an alert, and the hotkey brings it back', () => {
  const property = fc.property(fc.array(move), fc.array(unchosen), (moves, noise) => {
    const chosen = next(after(AT_REST, moves), { type: 'go', view: 'limits' });
    expect(after(chosen, noise)).toEqual(chosen);
    const hidden = after(chosen, [{ type: 'toggle' }, ...noise, { type: 'leave' }, { type: 'settled' }]);
    expect(hidden.open).toBeUndefined();
    expect(next(hidden, { type: 'toggle' })).toEqual(chosen);
  });
  fc.assert(property, { seed: 6 });
});

test('the hotkey takes the keyboard to an alert, and a second press closes it', () => {
  const answering = after(AT_REST, [{ type: 'alert' }, { type: 'toggle' }]);
  expect(answering.open).toEqual({ view: 'inbox', by: 'person' });
  expect(next(answering, { type: 'toggle' })).toEqual(AT_REST);
});
