import type { Card } from '../../contract/card.ts';

type Box = Pick<Card, 'x' | 'y' | 'width' | 'height'>;

const GAP = 24;

const overlaps = (a: Box, b: Box) =>
  a.x < b.x + b.width + GAP && b.x < a.x + a.width + GAP && a.y < b.y + b.height + GAP && b.y < a.y + a.height + GAP;

/** The first free cell of a grid that grows from the origin in squares, so that the whole stays compact. */
export function freePlace(size: Pick<Card, 'width' | 'height'>, taken: Box[]): Box {
  for (let ring = 0; ; ring++) {
    for (let step = 0; step <= 2 * ring; step++) {
      const [column, row] = step < ring ? [ring, step] : [step - ring, ring];
      const box = { x: column * (size.width + GAP), y: row * (size.height + GAP), ...size };
      if (!taken.some((other) => overlaps(box, other))) return box;
    }
  }
}
