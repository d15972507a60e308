/** Tidying up: cards go into rows, in the order in which one reads them, and each region closes around its own. */
import type { Card } from '../../contract/card.ts';
import { boundsOf, GAP, holds, regionAround, type Box, type Point } from '../../contract/geometry.ts';

/** The whole aims for the shape of a screen. */
const ASPECT = 1.6;

/** A card, or a region with all that it carries. */
type Group = { box: Box; cards: Card[] };

function inReadingOrder(groups: Group[]) {
  const rows: Group[][] = [];
  let middle = -Infinity;
  for (const group of groups.toSorted((a, b) => a.box.y - b.box.y)) {
    if (group.box.y < middle) {
      rows.at(-1)?.push(group);
    } else {
      rows.push([group]);
      middle = group.box.y + group.box.height / 2;
    }
  }
  return rows.flatMap((row) => row.sort((a, b) => a.box.x - b.box.x));
}

/** Regions lead and notes follow, so that the rows of cards between them stay even. */
const RANKS: Partial<Record<Card['kind'], number>> = { region: -1, note: 1 };
const rankOf = ({ cards: [card] }: Group) => (card && RANKS[card.kind]) ?? 0;

/** Rows flow past what is much taller, as text does past a picture. */
function pack(groups: Group[]) {
  const corner = boundsOf(groups.map(({ box }) => box));
  const area = groups.reduce((sum, { box }) => sum + (box.width + GAP) * (box.height + GAP), 0);
  const widest = Math.sqrt(area * ASPECT);
  /** Where the room ends that each box in the current row takes, from the left. */
  const row: Point[] = [];
  let y = 0;

  /** Goes down and to the left until the box has room. It stops beside a box that still reaches well below it. */
  function wrapFor(box: Box) {
    let hasWrapped = false;
    for (let last = row.at(-1); last; last = row.at(-1)) {
      const isFull = last.x + box.width / 3 > widest;
      const endsAbove = hasWrapped && last.y < y + box.height / 2;
      if (!isFull && !endsAbove) return;
      y = Math.max(y, last.y);
      row.pop();
      hasWrapped = true;
    }
  }

  return inReadingOrder(groups)
    .sort((a, b) => rankOf(a) - rankOf(b))
    .flatMap(({ box, cards }) => {
      wrapFor(box);
      const x = row.at(-1)?.x ?? 0;
      row.push({ x: x + box.width + GAP, y: y + box.height + GAP });
      return cards.map((card) => ({ ...card, x: card.x - box.x + corner.x + x, y: card.y - box.y + corner.y + y }));
    });
}

/** The same cards in their new places. No card changes its size or its region. */
export function tidy(cards: Card[]) {
  const regions = cards.filter(({ kind }) => kind === 'region').sort((a, b) => a.width * a.height - b.width * b.height);
  const members = new Map<Card | undefined, Card[]>([undefined, ...regions].map((region) => [region, []]));
  for (const card of cards) members.get(regions.find((region) => holds(region, card)))?.push(card);

  const packed = (region?: Card): Card[] => pack(members.get(region)?.map(groupOf) ?? []);

  function groupOf(card: Card): Group {
    const inside = packed(card);
    const box = inside.length > 0 ? regionAround(inside) : card;
    return { box, cards: [{ ...card, ...box }, ...inside] };
  }

  return packed();
}
