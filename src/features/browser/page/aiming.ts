/** Finds a point that really reaches a control, and checks again as the press arrives. */
import { failureOf, SkerryError } from '../../../contract/errors.ts';
import type { Point } from '../../../contract/geometry.ts';
import { resolve, work } from './bindings.ts';
import { controlAround, isDisabled, listened } from './controls.ts';
import { frameAt } from './openings.ts';
import { brief, hitAt, lineage, nextFrame, selectorOf, textOf } from './tree.ts';

/** How long a moving control is given to come to rest, and a guard waits for its press. */
const REST_MS = 1000;
const GUARD_MS = 5000;

/** The middle first, as shares of a box's width and height. */
const SPOTS = [
  [0.5, 0.5],
  [0.1, 0.5],
  [0.9, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.03, 0.1],
] as const;

const PRESS_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'dblclick',
  'auxclick',
  'contextmenu',
];

export const unfit = (why: string) => new SkerryError('BAD_REQUEST', why);

const isDrawn = (element: Element) => element.checkVisibility({ visibilityProperty: true });
const labelsOf = (element: Element): Element[] => [...((element as Partial<HTMLInputElement>).labels ?? [])];

/** A press on a control within the element would work that one instead. */
function reaches(point: Point, element: Element) {
  const hit = hitAt(point);
  const line = lineage(hit);
  const at = line.findIndex((each) => each === element || labelsOf(element).includes(each));
  if (hit && at >= 0) {
    const inner = line.slice(0, at);
    const isOther = (each: Element) => listened.has(each) && each.parentElement?.childElementCount !== 1;
    const control = controlAround(hit);
    return !(control && inner.includes(control)) && !inner.some(isOther);
  }
  // Text in a slot is hit as the host's, though it is drawn within the element.
  const root = element.getRootNode();
  const isSlotted = root instanceof ShadowRoot && hit !== undefined && root.host.contains(hit);
  return isSlotted && root.elementsFromPoint(point.x, point.y).includes(element);
}

function spotsOf(element: Element) {
  const surfaces = [element, ...labelsOf(element), ...(element.clientHeight === 0 ? element.children : [])];
  const boxes = surfaces.filter(isDrawn).flatMap((each) => [...each.getClientRects()].slice(0, 3));
  return boxes
    .filter(({ width, height }) => width > 0 && height > 0)
    .flatMap((box) => {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
      return width > 0 && height > 0 ? SPOTS.map(([x, y]) => ({ x: left + width * x, y: top + height * y })) : [];
    });
}

function coveredAt(point: Point) {
  const line = lineage(hitAt(point));
  const layer = line.findIndex((each) => each.matches('dialog') || getComputedStyle(each).position === 'fixed');
  const cover = line[Math.max(layer, 0)];
  if (!cover) return unfit('it lies off the page, and cannot be scrolled to');
  const text = brief(cover.ariaLabel ?? textOf(cover), 100);
  return unfit(`it is covered by ${selectorOf(cover)}${text && ` ${JSON.stringify(text)}`}. Deal with that first`);
}

async function comeToRest(element: Element) {
  const line = new Set(lineage(element));
  const isAnimated = document
    .getAnimations()
    .some(({ effect, playState }) => playState === 'running' && line.has((effect as KeyframeEffect).target as Element));
  if (!isAnimated) return;
  const place = () => JSON.stringify(element.getBoundingClientRect());
  const deadline = performance.now() + REST_MS;
  let before = '';
  while (before !== place() && performance.now() < deadline) {
    before = place();
    await nextFrame().then(nextFrame);
  }
}

/** `isNoCover` lets something lie over it, as a floating label does over a field. */
export async function pointFor(node: number, scroll?: boolean, isNoCover?: (hit: Element) => boolean) {
  const element = resolve(node);
  if (isDisabled(element)) throw unfit('it is disabled');
  const surface = [element, ...labelsOf(element), ...element.children].find(isDrawn);
  if (!surface) throw unfit('it is hidden now');
  await comeToRest(element);

  const fits = (spot: Point) => reaches(spot, element) || isNoCover?.(hitAt(spot) ?? document.body);
  let point = scroll ? undefined : spotsOf(element).find(fits);
  if (!point) {
    const before = JSON.stringify(surface.getBoundingClientRect());
    surface.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    // A long list reuses its rows once it hears of the scrolling.
    if (scroll || before !== JSON.stringify(surface.getBoundingClientRect())) await nextFrame().then(nextFrame);
    point = spotsOf(resolve(node)).find(fits);
  }
  if (!point) throw coveredAt(spotsOf(element)[0] ?? { x: -1, y: -1 });
  return point;
}

let guarded: { outcome?: true | Error; isNear?: true; end: AbortController } | undefined;

/** A page can change between aim and press, so a press that would land on anything else is swallowed. */
function guard(node: number) {
  guarded?.end.abort();
  const mine: typeof guarded = (guarded = { end: new AbortController() });
  const signal = AbortSignal.any([mine.end.signal, AbortSignal.timeout(GUARD_MS)]);

  function judge(point: Point) {
    try {
      if (!reaches(point, resolve(node))) return coveredAt(point);
      work(node);
      return true;
    } catch (error) {
      return error as Error;
    }
  }

  function onPress(event: Event) {
    if (!event.isTrusted || !mine) return;
    const { clientX: x, clientY: y } = event as MouseEvent;
    mine.outcome ??= judge({ x, y });
    if (mine.outcome === true) return mine.end.abort();
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  for (const type of PRESS_EVENTS) addEventListener(type, onPress, { capture: true, signal });
  addEventListener('pointermove', ({ isTrusted }) => isTrusted && (mine.isNear = true), { capture: true, signal });
}

export async function pointerCame() {
  if (!guarded?.isNear) await nextFrame();
  return guarded?.isNear === true;
}

export async function aim(node: number, how: { guard?: boolean; scroll?: boolean }) {
  if (how.guard && resolve(node).matches('select:not([multiple],[size])'))
    throw unfit('it is a native list, whose options no view would show. Use a select step');
  const point = await pointFor(node, how.scroll);
  if (how.guard) guard(node);
  return point;
}

export function arrived() {
  guarded?.end.abort();
  if (guarded?.outcome instanceof Error) return failureOf(guarded.outcome);
  return guarded?.outcome ? 'arrived' : 'unseen';
}

/** Where a frame's own pixels begin in this document, and how large they are. */
export function insideOf(frame: Element) {
  const { left, top, width } = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const scale = width / (frame as HTMLElement).offsetWidth;
  return {
    x: left + (frame.clientLeft + Number.parseFloat(paddingLeft)) * scale,
    y: top + (frame.clientTop + Number.parseFloat(paddingTop)) * scale,
    scale,
  };
}

export function leave(number: number, inner: Point) {
  const frame = frameAt(number);
  const { x, y, scale } = insideOf(frame);
  const point = { x: x + inner.x * scale, y: y + inner.y * scale };
  if (hitAt(point) !== frame) throw coveredAt(point);
  return point;
}

export function checkInSight({ x, y }: Point) {
  if (x >= innerWidth || y >= innerHeight)
    throw unfit(`${x},${y} is off the screen, which is ${innerWidth} by ${innerHeight}. Scroll first`);
}
