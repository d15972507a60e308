/** Where a new card lands. */
import type { Card } from '../../contract/card.ts';
import {
  boundsOf,
  encloses,
  GAP,
  holds,
  overlaps,
  REGION_HEADER,
  regionAround,
  type Box,
  type Point,
} from '../../contract/geometry.ts';
import { SIDES } from '../../contract/limits.ts';

type Size = Pick<Box, 'width' | 'height'>;
type Cell = [column: number, row: number];

/** Free cells to try before giving up on a region that is hemmed in. */
const GROWTH_ATTEMPTS = 64;

/** Those to the right and below come first, as one reads; then the nearest. */
function ring(radius: number) {
  const cells: Cell[] = radius === 0 ? [[0, 0]] : [];
  for (let step = -radius; step < radius; step++)
    cells.push([radius, step], [step + 1, radius], [-radius, step + 1], [step, -radius]);
  const cost = ([column, row]: Cell) => Math.hypot(column, row * 1.01) + (column < 0 || row < 0 ? radius : 0);
  return cells.sort((a, b) => cost(a) - cost(b));
}

/** The free cells of a grid through `origin`, outwards. Each box is looked at once. */
function* freePlaces(size: Size, origin: Point, taken: Box[]): Generator<Box, never> {
  const [across, down] = [size.width + GAP, size.height + GAP];
  const blocked = new Set<string>();
  for (const { x, y, width, height } of taken) {
    const [left, top] = [x - origin.x, y - origin.y];
    for (let column = Math.floor(left / across); column * across < left + width + GAP; column++)
      for (let row = Math.floor(top / down); row * down < top + height + GAP; row++) blocked.add(`${column} ${row}`);
  }
  for (let radius = 0; ; radius++) {
    for (const [column, row] of ring(radius))
      if (!blocked.has(`${column} ${row}`)) yield { x: origin.x + column * across, y: origin.y + row * down, ...size };
  }
}

/** What lies off the grid blocks a whole cell, so a box slides back towards the origin until it meets something. */
function snug(box: Box, origin: Point, taken: Box[]) {
  const slid = { ...box };
  for (const [start, size] of [
    ['x', 'width'],
    ['y', 'height'],
  ] as const) {
    const way = boundsOf([slid, { ...slid, [start]: origin[start] }]);
    const padded = { x: way.x - GAP, y: way.y - GAP, width: way.width + 2 * GAP, height: way.height + 2 * GAP };
    const met = taken.filter((other) => overlaps(padded, other));
    slid[start] =
      slid[start] > origin[start]
        ? Math.max(origin[start], ...met.map((other) => other[start] + other[size] + GAP))
        : Math.min(origin[start], ...met.map((other) => other[start] - slid[size] - GAP));
  }
  return slid;
}

/** Free space near `anchor`, and in its region, which grows for it unless it would then cover something else. */
export function landing(size: Size, cards: Card[], anchor?: Card): { box: Box; grown?: Card } {
  const around = cards.filter((card) => anchor && (holds(card, anchor) || (card === anchor && card.kind === 'region')));
  const [region] = around.toSorted((a, b) => a.width - b.width);
  // The grid runs along the anchor's right edge, so that a card of another size still lands right beside it.
  const origin =
    anchor && anchor !== region
      ? { x: anchor.x + anchor.width - size.width, y: anchor.y }
      : { x: 0, y: 0, ...(region && firstCell(region)) };

  if (region) {
    const others = cards.filter((card) => !around.includes(card));
    const strangers = others.filter((card) => !holds(region, card));
    const places = freePlaces(size, origin, others);
    const tried = Array.from({ length: GROWTH_ATTEMPTS }, () => places.next().value);
    const inside = tried.find((box) => encloses(region, box));
    if (inside) return { box: inside };
    for (const box of tried) {
      const grown = { ...region, ...boundsOf([region, regionAround([box])]) };
      const fits = Math.max(grown.width, grown.height) <= SIDES.region.max;
      if (fits && !strangers.some((card) => overlaps(grown, card))) return { box, grown };
    }
  }
  return { box: snug(freePlaces(size, origin, cards).next().value, origin, cards) };
}

const firstCell = ({ x, y }: Box) => ({ x: x + GAP, y: y + REGION_HEADER });
