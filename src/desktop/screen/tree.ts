/** The accessibility tree of what shows, read with all calls of one level in flight at once. */
import type { Element } from '../../contract/desktop-wire.ts';
import { SkerryError } from '../../contract/errors.ts';
import { readIfPresent, replaceFile } from '../../platform/home.ts';
import { poll } from '../../platform/patience.ts';
import type { Accessibility, Address } from './accessibility.ts';
import { CONTROLS, has, IDLE_UNNAMED, LAYOUT, roleFor, statesOf, WITH_NUMBER, WITH_TEXT } from './roles.ts';
import type { Window } from './windows.ts';

/** A table may have a million cells. Of more than this, only those from the first that shows are asked about. */
const MAX_CHILDREN = 400;
const MAX_VISITS = 10_000;
const MAX_VALUE_CHARS = 2000;

/** Refs beyond these are forgotten, oldest first. */
const KEPT_REFS = 50_000;

/** The line at which a table's first row lies, below its headers. */
const FIRST_ROW_PX = 40;

/** A dialog checks its fields a moment after they were filled in, and only then enables its button. */
const ENABLING_MS = 2000;

const LABELLED_BY = 2;

/** `window` is the one that it was seen in. */
export type Target = { address: Address; window: number };

/** `counter` is a file that holds the last ref given, so that a later worker never gives it to something else. */
export function createTree({ call, get, children, apps, areaOf }: Accessibility, counter: string) {
  const refs = new Map<string, string>();
  const targets = new Map<string, Target>();
  let lastRef = Number(readIfPresent(counter)?.toString()) || 0;

  function refOf(target: Target) {
    const ref = refs.get(target.address.join()) ?? `e${++lastRef}`;
    refs.set(target.address.join(), ref);
    targets.delete(ref);
    targets.set(ref, target);
    for (const [oldest, { address }] of targets) {
      if (targets.size <= KEPT_REFS) break;
      targets.delete(oldest);
      refs.delete(address.join());
    }
    return ref;
  }

  async function someChildren(of: Address) {
    const count = await get<number>(of, 'Accessible', 'ChildCount');
    if (count <= MAX_CHILDREN) return count > 0 ? children(of) : [];
    const { x, y } = await areaOf(of);
    const top = await call<Address>(of, 'Component.GetAccessibleAtPoint', 'iiu', x + 2, y + FIRST_ROW_PX, 0);
    const index = await call<number>(top, 'Accessible.GetIndexInParent').catch(() => 0);
    const from = Math.max(0, Math.min(index - MAX_CHILDREN / 10, count - MAX_CHILDREN));
    const child = (_: unknown, at: number) => call<Address>(of, 'Accessible.GetChildAtIndex', 'i', from + at);
    return Promise.all(Array.from({ length: MAX_CHILDREN }, child));
  }

  async function valueOf(of: Address, role: string) {
    if (WITH_NUMBER.has(role)) return String(await get<number>(of, 'Value', 'CurrentValue'));
    if (!WITH_TEXT.has(role)) return undefined;
    const count = await get<number>(of, 'Text', 'CharacterCount');
    const caret = count > MAX_VALUE_CHARS ? await get<number>(of, 'Text', 'CaretOffset') : 0;
    const from = Math.max(0, Math.min(caret - MAX_VALUE_CHARS / 2, count - MAX_VALUE_CHARS));
    const to = Math.min(count, from + MAX_VALUE_CHARS);
    return `${from > 0 ? '…' : ''}${await call<string>(of, 'Text.GetText', 'ii', from, to)}${to < count ? '…' : ''}`;
  }

  type Found = Omit<Element, 'ref'> & { address?: Address };

  const nameOf = async (of: Address) => (await get<string>(of, 'Accessible', 'Name')).trim();

  /** For a control with no name: the label that it holds, or the one beside it. */
  async function borrowedName(of: Address, role: string, inside: Found[]) {
    if (role === 'listitem' || role === 'button') return inside.find((each) => each.role === 'text')?.name ?? '';
    const relations = await call<[type: number, targets: Address[]][]>(of, 'Accessible.GetRelationSet');
    const [label] = relations.find(([type]) => type === LABELLED_BY)?.[1] ?? [];
    return label ? nameOf(label) : '';
  }

  async function below(of: Address, budget: { visits: number }): Promise<Found[]> {
    // An element that goes meanwhile is left out.
    return (await Promise.all((await someChildren(of)).map((child) => visit(child, budget).catch(() => [])))).flat();
  }

  async function visit(address: Address, budget: { visits: number }): Promise<Found[]> {
    if (budget.visits-- <= 0) return [];
    const bits = await call<number[]>(address, 'Accessible.GetState');
    if (!has(bits, 'showing')) return [];
    const [role, label] = await Promise.all([
      call<string>(address, 'Accessible.GetRoleName').then(roleFor),
      nameOf(address),
    ]);
    // A closed menu has dozens of items, none of which show.
    const isClosed = role === 'menu' && label !== '' && !has(bits, 'selected') && !has(bits, 'expanded');
    const [value, row, inside] = await Promise.all([
      valueOf(address, role).catch(() => undefined),
      role === 'cell' ? areaOf(address).then(({ y }) => y) : undefined,
      isClosed ? [] : below(address, budget),
    ]);
    if (LAYOUT.has(role) || (IDLE_UNNAMED.has(role) && !label))
      return row === undefined ? inside : inside.map((each) => ({ ...each, row }));
    const isControl = CONTROLS.has(role);
    const name = label || (isControl ? await borrowedName(address, role, inside).catch(() => '') : '');
    const own = { depth: 0, role, name, value, row, states: [], ...(isControl && { states: statesOf(bits), address }) };
    const rest = inside.filter((each) => each.role !== 'text' || each.name !== name);
    return [own, ...rest.map((each) => ({ ...each, depth: each.depth + 1 }))];
  }

  /** An app's showing top-level elements, each with the window that it is. A menu or tooltip is the front one's. */
  async function topsOf(app: Address, windows: Window[]) {
    const tops = (await children(app)).map(async (address) => {
      if (!has(await call<number[]>(address, 'Accessible.GetState'), 'showing')) return [];
      const [name, { x, y }] = await Promise.all([get<string>(address, 'Accessible', 'Name'), areaOf(address)]);
      const distance = (window: Window) => Math.abs(window.x - x) + Math.abs(window.y - y);
      const named = windows.filter(({ title }) => name && title === name);
      const [window] = (named.length > 0 ? named : windows).toSorted((a, b) => distance(a) - distance(b));
      const isPopup = (await call<string>(address, 'Accessible.GetRoleName')) === 'window' && named.length === 0;
      return { address, window: isPopup ? windows[0] : window };
    });
    return (await Promise.all(tops)).flat();
  }

  /** `wanted` are among `all`, which decide whose each element is. */
  async function read(wanted: readonly Window[], all: Window[]) {
    const budget = { visits: MAX_VISITS };
    const running = (await apps()).filter(({ pid }) => wanted.some((window) => window.pid === pid));
    const topsByApp = running.map(({ address, pid }) => ({
      pid,
      tops: topsOf(
        address,
        all.filter((window) => window.pid === pid),
      ).catch(() => undefined),
    }));

    async function contentOf({ id, pid, hidden }: Window) {
      const lists = await Promise.all(topsByApp.filter((app) => app.pid === pid).map(({ tops }) => tops));
      if (hidden) return { found: [], note: 'minimized' };
      if (lists.includes(undefined)) return { found: [], note: 'not responding' };
      const own = lists.flatMap((tops = []) => tops.filter(({ window }) => window?.id === id));
      const found = (await Promise.all(own.map(({ address }) => below(address, budget).catch(() => [])))).flat();
      if (found.length === 0) return { found, note: 'no tree: take a screenshot' };
      return { found, note: budget.visits < 0 ? 'cut short' : '' };
    }

    const before = lastRef;
    const contents = await Promise.all(wanted.map(async (window) => ({ window, ...(await contentOf(window)) })));
    const elements = contents.flatMap(({ window: { id, title, app, focused }, found, note }): Element[] => [
      { depth: 0, role: 'window', name: title, states: [`app=${app}`, focused ? 'focused' : '', note].filter(Boolean) },
      ...found.map(({ address, depth, ...element }) => ({
        ...element,
        depth: depth + 1,
        ref: address && refOf({ address, window: id }),
      })),
    ]);
    if (lastRef > before) replaceFile(counter, String(lastRef));
    return elements;
  }

  return {
    read,
    async resolve(ref: string) {
      const target = targets.get(ref);
      let bits: number[] = [];
      await poll(async () => {
        bits = (target && (await call<number[]>(target.address, 'Accessible.GetState').catch(() => undefined))) ?? [];
        return !has(bits, 'showing') || has(bits, 'sensitive');
      }, ENABLING_MS);
      if (!target || !has(bits, 'showing')) throw new SkerryError('STALE', `${ref} is not on the screen. Look again.`);
      if (!has(bits, 'sensitive')) throw new SkerryError('BAD_REQUEST', `${ref} is disabled.`);
      return { ...target, isEditable: has(bits, 'editable'), isFocused: has(bits, 'focused') };
    },
  };
}
