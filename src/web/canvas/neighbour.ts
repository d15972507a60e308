import { centreOf, type Box, type Point } from '../../contract/geometry.ts';

/** The nearest box in a direction, or with none, the nearest of all. One in the same row or column beats a nearer one that is off to the side. */
export function neighbour<Other extends Box>(from: Box, others: Other[], direction?: Point) {
  const here = centreOf(from);

  function cost(other: Box) {
    const there = centreOf(other);
    const [x, y] = [there.x - here.x, there.y - here.y];
    if (!direction) return Math.hypot(x, y);
    const ahead = x * direction.x + y * direction.y;
    const [aside, breadth] = direction.x ? [y, from.height + other.height] : [x, from.width + other.width];
    const isInLine = Math.abs(aside) < breadth / 2;
    return ahead > 0 ? (ahead + Math.abs(aside)) * (isInLine ? 1 : 4) : Infinity;
  }

  const costs = others.map(cost);
  const least = Math.min(...costs);
  return least < Infinity ? others[costs.indexOf(least)] : undefined;
}
