/** Moving and resizing. Each gesture is one change for the daemon, and one step to undo. */
import type { Card } from '../../contract/card.ts';
import { boundsOf, overlaps, withContents, type Box, type Point } from '../../contract/geometry.ts';
import { SIDES } from '../../contract/limits.ts';
import type { Arrangement } from './arrangement.ts';
import type { Camera } from './camera.ts';
import { snap } from './snapping.ts';

/** On the screen, whatever the zoom: how near an edge snaps, and how far a click may slip before it is a drag. */
const SNAP_PX = 8;
const CLICK_PX = 3;

const shifted = (cards: Card[], by: Point) =>
  cards.map((card) => ({ ...card, x: Math.round(card.x + by.x), y: Math.round(card.y + by.y) }));

function resized(card: Card, { x, y, width, height }: Box): Card {
  const { minWidth, minHeight, max } = SIDES[card.kind];
  const within = (side: number, least: number) => Math.round(Math.min(max, Math.max(least, side)));
  return {
    ...card,
    x: Math.round(x),
    y: Math.round(y),
    width: within(width, minWidth),
    height: within(height, minHeight),
  };
}

export function createGestures({ store, cards, find, targets, draft, place }: Arrangement, camera: Camera) {
  let gesture: { held: Card; before: Card[]; after?: Card[] } | undefined;

  /** Only what is in sight attracts, and with `free`, nothing does. */
  function snapped(box: Box, moving: Card[], free: boolean, from?: Box) {
    const ids = new Set(moving.map(({ id }) => id));
    const sight = camera.sight();
    const others = free ? [] : cards().filter((card) => !ids.has(card.id) && overlaps(card, sight));
    return snap(box, others, SNAP_PX / camera.zoom(), from);
  }

  return {
    /** `to` is where the held card would be with no snapping. */
    move(id: string, to: Point, free: boolean) {
      const card = find(id);
      if (!card || (!gesture && Math.hypot(to.x - card.x, to.y - card.y) * camera.zoom() < CLICK_PX)) return;
      if (gesture?.held.id !== id)
        gesture = { held: card, before: withContents(store.getState().selected.has(id) ? targets() : [card], cards()) };
      const { held, before } = gesture;
      const bounds = boundsOf(before);
      const { box, guides } = snapped(
        { ...bounds, x: bounds.x + to.x - held.x, y: bounds.y + to.y - held.y },
        before,
        free,
      );
      gesture.after = shifted(before, { x: box.x - bounds.x, y: box.y - bounds.y });
      draft(gesture.after, guides);
    },
    resize(id: string, to: Box, free: boolean) {
      const card = find(id);
      if (!card) return;
      if (gesture?.held.id !== id) gesture = { held: card, before: [card] };
      const { box, guides } = snapped(to, gesture.before, free, gesture.held);
      gesture.after = [resized(card, box)];
      draft(gesture.after, guides);
    },
    end() {
      if (gesture?.after) place(gesture.before, gesture.after);
      gesture = undefined;
    },
    nudge(by: Point) {
      const before = withContents(targets(), cards());
      place(before, shifted(before, by));
    },
    stretch({ x, y }: Point) {
      const before = targets();
      place(
        before,
        before.map((card) => resized(card, { ...card, width: card.width + x, height: card.height + y })),
      );
    },
  };
}
