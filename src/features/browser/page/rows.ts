/** The row that a control belongs to: the text that tells one "Delete" from the next. */
import { isField, isSecret } from './controls.ts';
import { DIALOGS, lineage, shadowOf, tidy } from './tree.ts';

/** A `listed` row is one of several alike. Any other is only text that shares the control's line or dialog. */
export type Row = {
  element: Element;
  listed: boolean;
  /** Buttons are mostly alike in every row, and fields change, so they count only in a row that has nothing else. */
  byControls?: true;
  texts: string[];
};

const LISTED = 'tr,li,article,[role=row],[role=listitem],[role=article],[role=option],[role=treeitem]';
const NO_ROW = 'body,html,main,form,td,th';

const MAX_LEVELS = 12;
const MAX_TEXTS = 24;
const MAX_TEXT_CHARS = 200;

/** Taller than these, a thing is a section of the page. */
const MAX_ROW_PIXELS = 400;
const MAX_LINE_PIXELS = 64;

const UNTELLING = 'style,script,select,textarea,[role=alert],[role=status],output';

/** What fields held before the act under way typed into them. */
export const overwritten = new Map<Element, string>();

/** Hidden text counts, so that a row is the same when hovered. */
function textsOf(
  { element: row, byControls }: Omit<Row, 'texts' | 'listed'>,
  control: Element,
  limit: number,
  earlier?: typeof overwritten,
) {
  const texts: string[] = [];
  const skipped = byControls ? UNTELLING : `${UNTELLING},button,[role=button]`;
  function keep(data = '') {
    const text = tidy(data.slice(0, MAX_TEXT_CHARS)).trim();
    if (text) texts.push(text);
  }
  function gather(node: Node) {
    if (node instanceof Text) keep(node.data);
    if (!(node instanceof Element) || node === control || (node.matches(skipped) && !node.contains(control))) return;
    if (byControls && isField(node) && !isSecret(node)) keep(earlier?.get(node) ?? node.value);
    for (const parent of [shadowOf(node), node])
      for (let child = parent?.firstChild; child && texts.length < limit; child = child.nextSibling) gather(child);
  }
  gather(row);
  return texts;
}

function hasTwin(row: Element, control: Element) {
  const isTwin = (other: Element | null) =>
    other?.localName === row.localName &&
    other.classList[0] === row.classList[0] &&
    (other.childElementCount === row.childElementCount || row.classList.length > 0) &&
    (row.localName.includes('-') || other.querySelector(control.localName) !== null);
  return isTwin(row.previousElementSibling) || isTwin(row.nextElementSibling);
}

const heightOf = (element: Element) => element.getBoundingClientRect().height;

export function rowOf(control: Element): Row | undefined {
  const around = lineage(control)
    .slice(1, MAX_LEVELS + 1)
    .filter((each) => !each.matches(NO_ROW));
  const low = (pixels: number) => around.filter((each) => heightOf(each) <= pixels);
  const items = around.filter((each) => each.matches(LISTED));
  const twins = () =>
    low(MAX_ROW_PIXELS)
      .filter((each) => hasTwin(each, control))
      .toReversed();
  const dialogs = around.filter((each) => each.matches(DIALOGS));

  function first(candidates: Element[], kind: { listed: boolean; byControls?: true }, limit = MAX_TEXTS) {
    for (const element of candidates) {
      const texts = textsOf({ element, ...kind }, control, limit);
      if (texts.length > 0) return { element, ...kind, texts };
    }
    return undefined;
  }
  return (
    first(items, { listed: true }) ??
    first(twins(), { listed: true }) ??
    first([...items, ...twins()], { listed: true, byControls: true }) ??
    first(low(MAX_LINE_PIXELS), { listed: false }) ??
    first(dialogs, { listed: false }, 1)
  );
}

/** A row may gain text, such as a badge or an error, and is still the same row. It may not lose any. */
export function isIntact(row: Row, control: Element) {
  const now = textsOf(row, control, MAX_TEXTS * 2, overwritten);
  let at = 0;
  return lineage(control).includes(row.element) && row.texts.every((text) => (at = now.indexOf(text, at) + 1) > 0);
}

export const isInList = (control: Element) => control.closest(LISTED) !== null;
