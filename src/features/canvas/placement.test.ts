import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds, overlaps } from '../../contract/geometry.ts';
import { landing } from './placement.ts';

const position = fc.integer({ min: -3000, max: 3000 });
const side = fc.integer({ min: 160, max: 1500 });
const card = fc.record({
  kind: fc.constantFrom('terminal', 'note', 'region'),
  x: position,
  y: position,
  width: side,
  height: side,
});

test("a new card covers nothing, and a region that grows for it takes in no one else's card", () => {
  fc.assert(
    fc.property(fc.array(card, { maxLength: 25 }), side, side, (cards, width, height) => {
      const [anchor] = cards;
      const { box, grown } = landing({ width, height }, cards, anchor);
      const isAround = (each) => each.kind === 'region' && (each === anchor || holds(each, anchor));
      expect(cards.filter((each) => !isAround(each) && overlaps(each, box))).toEqual([]);
      const taken = cards.filter((each) => grown && !isAround(each) && holds(grown, each));
      expect(taken.filter((each) => !cards.some((region) => isAround(region) && holds(region, each)))).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a hundred cards of one project fill a compact block', () => {
  const cards = [];
  while (cards.length < 100)
    cards.push({ kind: 'terminal', ...landing({ width: 800, height: 600 }, cards, cards[0]).box });
  expect(new Set(cards.map(({ x }) => x)).size).toBeLessThanOrEqual(11);
  expect(new Set(cards.map(({ y }) => y)).size).toBeLessThanOrEqual(11);
});
