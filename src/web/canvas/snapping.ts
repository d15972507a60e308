/** Lines a moving box up with its neighbours: edge to edge, centre to centre, or one gap apart. */
import type { Card } from '../../contract/card.ts';
import { GAP, REGION_HEADER, type Box } from '../../contract/geometry.ts';

const AXES = [
  { start: 'x', size: 'width', other: 'y', span: 'height', inset: GAP },
  { start: 'y', size: 'height', other: 'x', span: 'width', inset: REGION_HEADER },
] as const;

type Axis = (typeof AXES)[number];

/** A line across a box, as the share of the box that lies before it. */
type Edge = 0 | 0.5 | 1;

function linesOf(card: Card, { start, size, inset }: Axis, edge: Edge) {
  const [from, to] = [card[start], card[start] + card[size]];
  if (edge === 0.5) return [(from + to) / 2];
  const lines = edge === 0 ? [from, to + GAP] : [to, from - GAP];
  return card.kind === 'region' ? [...lines, edge === 0 ? from + inset : to - GAP] : lines;
}

function nearest(box: Box, axis: Axis, edges: Edge[], others: Card[], reach: number) {
  let best: { edge: Edge; shift: number; line: number; card: Card } | undefined;
  for (const card of others) {
    for (const edge of edges) {
      for (const line of linesOf(card, axis, edge)) {
        const shift = line - box[axis.start] - box[axis.size] * edge;
        if (Math.abs(shift) < Math.abs(best?.shift ?? reach)) best = { edge, shift, line, card };
      }
    }
  }
  return best;
}

/** With `from`, the box is being resized from that one, and only the edges that have moved may snap. */
export function snap(wanted: Box, others: Card[], reach: number, from?: Box) {
  const box = { ...wanted };
  const guides: Box[] = [];
  for (const axis of AXES) {
    const { start, size, other, span } = axis;
    const moved = (edge: Edge) =>
      !from || (edge !== 0.5 && Math.abs(from[start] - box[start] + (from[size] - box[size]) * edge) >= 1);
    const found = nearest(box, axis, ([0, 1, 0.5] as const).filter(moved), others, reach);
    if (!found) continue;
    const { edge, shift, line, card } = found;
    if (!from || edge === 0) box[start] += shift;
    if (from) box[size] += edge === 0 ? -shift : shift;
    const first = Math.min(box[other], card[other]);
    const last = Math.max(box[other] + box[span], card[other] + card[span]);
    guides.push({ ...box, [start]: line, [size]: 0, [other]: first, [span]: last - first });
  }
  return { box, guides };
}
