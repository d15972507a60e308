/** A ref stands for one node, with the name, row and address that it had when it was shown. */
import type { Found } from '../../../contract/browser-page.ts';
import { SkerryError } from '../../../contract/errors.ts';
import { describe, nameOf } from './controls.ts';
import { isInList, isIntact, overwritten, rowOf, type Row } from './rows.ts';
import { brief, childrenOf, textOf } from './tree.ts';

/** Where a node lay, so that whatever has taken its place can be named. */
export type Path = { parent: Element; index: number; up?: Path };

type Kind = { role: string; isHolder: boolean };
type Binding = Kind & {
  node: number;
  element: Element;
  name: string;
  href: string | null;
  row?: Row;
  path?: Path;
  address: string;
};

/** Some whole readings of the largest page. Older refs are then stale. */
const MAX_BINDINGS = 100_000;

const byNode = new Map<number, Binding>();
const byElement = new WeakMap<Element, Binding>();
let lastNode = 0;

/** What the act under way has worked. */
const worked = new Set<Binding>();

/** A new history entry or path is a new revision of the document. A search box that rewrites the query is not. */
const addressNow = () => `${globalThis.navigation?.currentEntry?.key} ${location.pathname}`;

/** A thing that holds others is known by how its text begins. */
const identityOf = (element: Element, { isHolder }: Kind, name = nameOf(element, isHolder)) =>
  name || (isHolder && element.matches('a,li,tr,[role]') ? brief(element.textContent, 60) : '');

/** Outside lists, a control's own effect on its name or line, as on a counter's, leaves it the same control. */
function holds(binding: Binding, name: string) {
  const { element, row } = binding;
  const isOwnDoing = (same: (other: Binding) => boolean) =>
    !row?.listed && !isInList(element) && [...worked].some(same);
  return (
    element.getAttribute('href') === binding.href &&
    (name === binding.name || isOwnDoing((other) => other === binding)) &&
    (!row || isIntact(row, element) || isOwnDoing((other) => other.row?.element === row.element))
  );
}

/** Gives the node its old number if it is still the same thing, and otherwise a new one. */
export function bind(element: Element, kind: Kind, path?: Path): Found {
  const shown = nameOf(element, kind.isHolder);
  const name = identityOf(element, kind, shown);
  const known = byElement.get(element);
  const node = known?.role === kind.role && byNode.has(known.node) && holds(known, name) ? known.node : ++lastNode;
  const row = kind.role === 'scrollable' ? undefined : rowOf(element);
  const binding = {
    ...kind,
    node,
    element,
    name,
    href: element.getAttribute('href'),
    row,
    path,
    address: addressNow(),
  };
  byNode.set(node, node === known?.node ? Object.assign(known, binding) : binding);
  if (node !== known?.node) byElement.set(element, binding);
  byNode.delete(node - MAX_BINDINGS);
  return { node, ...describe(element, kind.role, shown) };
}

export function forgetWork() {
  worked.clear();
  overwritten.clear();
}

const told = (role: string, name: string, row?: Row) =>
  [role, name && JSON.stringify(name), row && `in the row ${JSON.stringify(brief(row.texts.join(' '), 120))}`]
    .filter(Boolean)
    .join(' ');

function successorOf(path: Path | undefined): Element | undefined {
  const parent = path && (path.parent.isConnected ? path.parent : successorOf(path.up));
  return parent && [...childrenOf(parent)].filter((child) => child instanceof Element)[path.index];
}

/** The element that a ref stands for, or a refusal that says what it was and what is there now. */
export function resolve(node: number) {
  const binding = byNode.get(node);
  if (!binding) throw new SkerryError('STALE', 'it is from a view too long ago');
  const { element, role, row } = binding;
  const stale = (now: string) => new SkerryError('STALE', `it was ${told(role, binding.name, row)}, and ${now}`);

  if (!element.isConnected) {
    const next = successorOf(binding.path);
    if (!next) throw stale('is gone');
    const isAlike = next.localName === element.localName;
    const other = isAlike
      ? told(role, identityOf(next, binding), rowOf(next))
      : JSON.stringify(brief(textOf(next), 120));
    throw stale(`was replaced by ${other}`);
  }
  // A hidden element has no name, and is refused for being hidden.
  const name = element.checkVisibility() ? identityOf(element, binding) : binding.name;
  if (!holds(binding, name)) {
    const moved = element.getAttribute('href') === binding.href ? '' : ', with another address';
    throw stale(`is now ${told(role, name, rowOf(element))}${moved}`);
  }
  if (binding.address !== addressNow() && !binding.href && !row?.listed)
    throw stale('the page has since moved to another address');
  return element;
}

export function work(node: number) {
  const binding = byNode.get(node);
  if (binding) worked.add(binding);
}
