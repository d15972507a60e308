/** From the driver's reading of a window to elements, with refs that are the same in the next reading. */
import { createHash } from 'node:crypto';
import type { Element } from '../../contract/desktop-wire.ts';
import { IDLE_UNNAMED, LAYOUT, roleFor } from '../screen/roles.ts';

type Control = {
  element_index: number;
  element_token: string;
  role: string;
  label?: string;
  value?: string;
  enabled?: boolean;
  selected?: boolean;
  checked?: boolean;
};

/** `elements` has what can be acted on. Plain text is only in `tree_markdown`, which also gives the order. */
export type Snapshot = { window_title?: string; tree_markdown?: string; elements?: Control[]; truncated?: boolean };

const REFS = 1_000_000;
const MAX_VALUE_CHARS = 2000;

const LINE = /^ *- (?:\[(\d+)\] |(?:label|static|statusbar|heading|AXStaticText|AXHeading) = "(.*)")/;

function described({ role: given, label = '', value, enabled, selected, checked }: Control) {
  const states = Object.entries({ checked, selected, disabled: enabled === false }).flatMap(([state, holds]) =>
    holds ? state : [],
  );
  // A field with no label is given its text as one.
  const name = label === value ? '' : label.trim();
  return { depth: 1, role: roleFor(given), name, value: value?.slice(0, MAX_VALUE_CHARS), states };
}

/**
 * The driver numbers each reading anew. So a ref is made from a control's role and name, and from its place among
 * those that share both: if one of them comes or goes, their refs are void, and never lead to a neighbour.
 */
export function readSnapshot({
  window_title: title = '',
  tree_markdown: tree = '',
  elements: given = [],
  truncated,
}: Snapshot) {
  const controls = new Map<number, Element>();
  const targets = new Map<string, { token: string; role: string }>();
  const alike = new Map<string, Control[]>();
  for (const control of given) {
    const { role, name } = described(control);
    if (LAYOUT.has(role) || (IDLE_UNNAMED.has(role) && !name)) continue;
    const group = alike.get(`${role} ${name}`) ?? [];
    group.push(control);
    alike.set(`${role} ${name}`, group);
  }
  for (const [kind, group] of alike) {
    for (const [place, control] of group.entries()) {
      let number = createHash('sha256').update(`${place}/${group.length} ${kind}`).digest().readUInt32BE() % REFS;
      while (targets.has(`e${number}`)) number++;
      controls.set(control.element_index, { ...described(control), ref: `e${number}` });
      targets.set(`e${number}`, { token: control.element_token, role: roleFor(control.role) });
    }
  }

  const body = tree.split('\n').flatMap((line): Element | [] => {
    const [, index, text] = LINE.exec(line) ?? [];
    if (text?.trim()) return { depth: 1, role: 'text', name: text, states: [] };
    const control = controls.get(Number(index));
    controls.delete(Number(index));
    return control ?? [];
  });
  const cut = truncated ? ['cut short'] : [];
  const states = body.length === 0 ? ['no tree: take a screenshot'] : cut;
  return { elements: [{ depth: 0, role: 'window', name: title, states }, ...body], targets };
}
