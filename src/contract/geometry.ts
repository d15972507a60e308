/** Boxes on the canvas. The daemon and the page both judge by these, so they agree on what a region holds. */
import type { Card } from './card.ts';

export type Point = { x: number; y: number };
export type Box = Point & { width: number; height: number };

/** Between neighbouring cards. */
export const GAP = 24;

/** The strip at a region's top that holds its name. */
export const REGION_HEADER = 48;

export const boxOf = ({ x, y, width, height }: Box): Box => ({ x, y, width, height });

export const centreOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });

export const overlaps = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export const encloses = (outer: Box, { x, y, width, height }: Box) =>
  x >= outer.x && y >= outer.y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height;

export function boundsOf(boxes: Box[]): Box {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  return {
    x,
    y,
    width: Math.max(...boxes.map((box) => box.x + box.width)) - x,
    height: Math.max(...boxes.map((box) => box.y + box.height)) - y,
  };
}

/** The region that fits around these. */
export function regionAround(boxes: Box[]): Box {
  const { x, y, width, height } = boundsOf(boxes);
  return { x: x - GAP, y: y - REGION_HEADER, width: width + 2 * GAP, height: height + REGION_HEADER + GAP };
}

/** A region holds a card whose centre lies in it, and a smaller region that lies wholly in it. */
export function holds(region: Card, card: Card) {
  if (region.kind !== 'region') return false;
  if (card.kind === 'region') return encloses(region, card) && !encloses(card, region);
  return encloses(region, { ...centreOf(card), width: 0, height: 0 });
}

/** These cards and all that their regions carry, from back to front. */
export function withContents(chosen: Card[], all: Card[]) {
  const ids = new Set(chosen.map(({ id }) => id));
  const regions = chosen.filter(({ kind }) => kind === 'region');
  return all
    .filter((card) => ids.has(card.id) || regions.some((region) => holds(region, card)))
    .sort((a, b) => a.z - b.z);
}
