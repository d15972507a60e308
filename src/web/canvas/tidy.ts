/** Tidying up: cards go into rows, in the order in which one reads them, and each region closes around its own. */
import type { Card } from '../../contract/card.ts';
import { boundsOf, GAP, holds, regionAround, type Box } from '../../contract/geometry.ts';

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

function pack(groups: Group[]) {
  const corner = boundsOf(groups.map(({ box }) => box));
  const area = groups.reduce((sum, { box }) => sum + (box.width + GAP) * (box.height + GAP), 0);
  const widest = Math.sqrt(area * ASPECT);
  let [x, y, rowHeight] = [0, 0, 0];
  return inReadingOrder(groups).flatMap(({ box, cards }) => {
    if (x > 0 && x + box.width / 3 > widest) [x, y, rowHeight] = [0, y + rowHeight + GAP, 0];
    const by = { x: corner.x + x - box.x, y: corner.y + y - box.y };
    x += box.width + GAP;
    rowHeight = Math.max(rowHeight, box.height);
    return cards.map((card) => ({ ...card, x: card.x + by.x, y: card.y + by.y }));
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
