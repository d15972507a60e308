import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds, overlaps } from '../../contract/geometry.ts';
import { neighbour } from './neighbour.ts';
import { snap } from './snapping.ts';
import { tidy } from './tidy.ts';

const at = (x, y, width = 400, height = 300) => ({ kind: 'terminal', x, y, width, height });

test('tidying leaves no card on another, and each in its region and at its size', () => {
  const position = fc.integer({ min: -2000, max: 2000 });
  const side = fc.integer({ min: 200, max: 900 });
  const region = { ...at(0, 0, 1500, 1500), kind: 'region', id: 'region' };
  fc.assert(
    fc.property(fc.array(fc.tuple(position, position, side, side), { maxLength: 30 }), (boxes) => {
      const cards = boxes.map((box, id) => ({ ...at(...box), id }));
      const after = new Map(tidy([region, ...cards]).map((card) => [card.id, card]));
      for (const card of cards) {
        const now = after.get(card.id);
        expect([now.width, now.height, holds(after.get('region'), now)]).toEqual([
          card.width,
          card.height,
          holds(region, card),
        ]);
        expect(cards.filter(({ id }) => overlaps(after.get(id), now))).toEqual([card]);
      }
    }),
    { seed: 1 },
  );
});

test('a box snaps to an edge or a gap within reach, and a resize moves only the edge that is pulled', () => {
  const other = at(0, 0);
  expect(snap(at(429, 5), [other], 8).box).toMatchObject({ x: 424, y: 0 });
  expect(snap(at(440, 20), [other], 8)).toEqual({ box: at(440, 20), guides: [] });
  expect(snap(at(3, 500, 394), [other], 8, at(3, 500, 200)).box).toEqual(at(3, 500, 397));
});

test('the neighbour in line wins over a nearer one off to the side', () => {
  const [inLine, aside] = [at(1200, 0), at(424, 324)];
  expect(neighbour(at(0, 0), [aside, inLine], { x: 1, y: 0 })).toBe(inLine);
  expect(neighbour(at(0, 0), [aside, inLine], { x: -1, y: 0 })).toBeUndefined();
});
