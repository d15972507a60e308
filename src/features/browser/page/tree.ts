/** The tree as it is drawn: through slots, and through shadow roots, closed ones too once the daemon has opened them. */
import type { Point } from '../../../contract/geometry.ts';

export const DIALOGS = 'dialog,[role=dialog],[role=alertdialog]';

const closedRoots = new WeakMap<Element, ShadowRoot>();

export const open = (root: ShadowRoot) => void closedRoots.set(root.host, root);
export const shadowOf = (element: Element) => element.shadowRoot ?? closedRoots.get(element);

export function childrenOf(element: Element): Iterable<Node> {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : (shadowOf(element) ?? element).childNodes;
}

export function parentOf({ assignedSlot, parentNode }: Element) {
  const parent = assignedSlot ?? (parentNode instanceof ShadowRoot ? parentNode.host : parentNode);
  return parent instanceof Element ? parent : undefined;
}

/** The element and its ancestors, nearest first. */
export function lineage(element: Element | null | undefined) {
  const found: Element[] = [];
  for (let next = element; next; next = parentOf(next)) found.push(next);
  return found;
}

/** Goes down through shadow roots for as long as `pick` finds something in them. */
function deepest(pick: (root: Document | ShadowRoot) => Element | null) {
  let found = pick(document);
  for (let root = found && shadowOf(found); root; root = found && shadowOf(found)) {
    const inner = pick(root);
    if (!inner || inner.getRootNode() !== root) break;
    found = inner;
  }
  return found ?? undefined;
}

export const hitAt = ({ x, y }: Point) => deepest((root) => root.elementFromPoint(x, y));
export const focusedElement = () => deepest((root) => root.activeElement);

/** Private-use characters are icon fonts' glyphs, and format characters can hide or reorder text. */
export const tidy = (text: string) =>
  text.replaceAll(/[\p{Co}\u200b\u202a-\u202e\u2066-\u2069]/gu, '').replaceAll(/\s+/g, ' ');

export function brief(text: string, maxChars: number) {
  const line = tidy(text.slice(0, maxChars * 20)).trim();
  return line.length > maxChars ? `${line.slice(0, maxChars).toWellFormed()}…` : line;
}

export const textOf = (element: Element) => (element instanceof HTMLElement ? element.innerText : element.textContent);

/** Such as `div#banner`. */
export function selectorOf({ localName, id, classList: [first] }: Element) {
  if (id) return localName + brief(`#${id}`, 40);
  return localName + brief(first ? `.${first}` : '', 40);
}

/** A frame that is out of sight gets no animation frames. */
const FRAME_FALLBACK_MS = 40;

export const nextFrame = () =>
  new Promise<void>((resolve) => {
    requestAnimationFrame(() => resolve());
    setTimeout(resolve, FRAME_FALLBACK_MS);
  });
