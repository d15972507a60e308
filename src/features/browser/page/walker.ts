/** Reads a document into lines. On a large page it goes only where the screen is, unless asked for the whole. */
import { RANK, type Line, type Part, type Reading, type Scope } from '../../../contract/browser-page.ts';
import { matcherOf } from '../../../contract/outline.ts';
import { bind, type Path } from './bindings.ts';
import { ANY_CONTROL, isEditable, isField, isSecret, listened, MAX_NAME_CHARS, roleOf } from './controls.ts';
import { numberOf, unopened, noteIfUnopened } from './openings.ts';
import { DIALOGS, brief, childrenOf, hitAt, lineage, tidy } from './tree.ts';

/** A page this small is read whole in a few milliseconds. */
const SMALL_PAGE_ELEMENTS = 1000;

/** Bounds for a page of any size. */
const MAX_CHARS = 2_000_000;
const MAX_SCREEN_CHARS = 60_000;
const MAX_WALK_MS = 2500;
const MAX_DEPTH = 400;
const MAX_LINE_CHARS = 600;
const MAX_LINE_PARTS = 120;

/** How far under the screen is near, in screens. */
const NEAR_BELOW = 0.5;

/** A row up to this high is one line. */
const MAX_ROW_PIXELS = 120;

const UNREAD = new Set(['script', 'style', 'noscript', 'template', 'head', 'datalist']);
const ROWS = 'tr,li,[role=row],[role=listitem]';

type Edges = { top: number; bottom: number; left: number; right: number };

/** What an element gets from those around it. */
type Around = {
  clip: Edges;
  rank: number;
  isOverlay: boolean;
  /** Its blocks share a line. */
  isRow: boolean;
  /** Its text is already some control's name. */
  isMuted: boolean;
  hasPointer: boolean;
  /** A script listens on the list that it is an item of. */
  isDelegated: boolean;
  keepsBreaks: boolean;
  depth: number;
  path?: Path;
};

function rankOf(box: Edges, { clip, isOverlay }: Around) {
  const isBeside = box.right < clip.left || box.left > clip.right;
  if (isBeside || box.bottom < clip.top) return RANK.far;
  if (box.top < clip.bottom) return isOverlay ? RANK.overlay : RANK.onScreen;
  return box.top < clip.bottom + (clip.bottom - clip.top) * NEAR_BELOW ? RANK.near : RANK.far;
}

const within = (a: Edges, b: Edges): Edges => ({
  top: Math.max(a.top, b.top),
  bottom: Math.min(a.bottom, b.bottom),
  left: Math.max(a.left, b.left),
  right: Math.min(a.right, b.right),
});

/** What is drawn on the screen may lie, in the tree, inside something far off it. */
function drawnOnScreen() {
  const shares = [0.02, 0.25, 0.5, 0.75, 0.98];
  return new Set(
    shares.flatMap((x) => shares.flatMap((y) => lineage(hitAt({ x: x * innerWidth, y: y * innerHeight })))),
  );
}

function isList({ children: [first, second] }: Element) {
  if (!first || first.localName !== second?.localName || first.classList[0] !== second.classList[0]) return false;
  return first.textContent.trim() !== '' && (first.matches(ROWS) || first.className !== '');
}

const isTall = (box: DOMRect) => box.height > innerHeight * 0.6;

/** Frameworks listen on the whole app, so a listener alone makes a control only of something small and simple. */
function scriptedRole(element: Element, box: DOMRect, hasPointer: boolean, around: Around) {
  if (element.matches('body,html,label:has(input,select,textarea)')) return undefined;
  if (element.getAttribute('draggable') === 'true') return 'draggable';
  if (element.localName === 'canvas') return 'canvas';
  if (hasPointer && !around.hasPointer) return 'clickable';
  const listens = around.isDelegated || (listened.has(element) && !isList(element));
  return listens && !isTall(box) && (element.matches(ROWS) || !element.querySelector(ANY_CONTROL))
    ? 'clickable'
    : undefined;
}

const isOwnText = (element: Element, isWanted: (text: string) => boolean) =>
  [...element.childNodes].some((child) => child instanceof Text && isWanted(child.data)) &&
  element.textContent.length <= MAX_NAME_CHARS &&
  !element.matches('body') &&
  !element.querySelector(ANY_CONTROL);

const scrolls = (element: Element, { overflowY }: CSSStyleDeclaration) =>
  /auto|scroll/.test(overflowY) && element.scrollHeight > element.clientHeight + 8;

export function read({ whole, find }: Scope, root: Element | null = document.documentElement): Reading {
  const isWhole = whole || !root || root.getElementsByTagName('*').length <= SMALL_PAGE_ELEMENTS;
  const drawn = isWhole ? undefined : drawnOnScreen();
  const isWanted = find === undefined ? undefined : matcherOf(find);
  const deadline = performance.now() + MAX_WALK_MS;
  const lines: Line[] = [];
  const secrets: string[] = [];
  let line: Line = { rank: RANK.far, parts: [] };
  let lineChars = 0;
  let room = whole ? MAX_CHARS : MAX_SCREEN_CHARS;
  let cut: Reading['cut'];
  let lead = '';

  function endLine() {
    if (line.parts.length > 0) lines.push(line);
    line = { rank: RANK.far, parts: [] };
    lineChars = 0;
  }

  function add(part: Part, rank: number) {
    const chars = typeof part === 'string' ? part.length : part.name.length + 20;
    if (part === ' ' || part === ' | ') return void (line.parts.length > 0 && line.parts.push(part));
    if (lineChars + chars > MAX_LINE_CHARS || line.parts.length > MAX_LINE_PARTS) endLine();
    line.parts.push(...(lead ? [lead] : []), part);
    line.rank = Math.min(line.rank, rank);
    lead = '';
    lineChars += chars;
    room -= chars;
  }

  function addText({ data }: Text, { rank, keepsBreaks }: Around) {
    if (data.length > room) cut = whole ? 'limit' : 'screen';
    const text = data.slice(0, Math.max(room, 0));
    for (const [index, row] of (keepsBreaks ? text.split('\n') : [text]).entries()) {
      if (index > 0) endLine();
      for (const [piece] of tidy(row).matchAll(/.{1,400}(?:\s|$)|.{1,400}/gsu)) add(piece, rank);
    }
  }

  /** True if that says all there is to say of the element. */
  function addControl(element: Element, role: string, rank: number, path?: Path) {
    const isWhollyNamed = isField(element) || element.localName === 'select' || isEditable(element);
    const isHolder =
      !isWhollyNamed &&
      (role === 'scrollable' ||
        element.querySelector(ANY_CONTROL) !== null ||
        [...element.children].some((child) => listened.has(child) && element.childElementCount > 1) ||
        (element.textContent.length > MAX_NAME_CHARS && tidy(element.textContent).length > MAX_NAME_CHARS));
    if (isField(element) && isSecret(element)) secrets.push(element.value);
    add(bind(element, { role, isHolder }, path), rank);
    return !isHolder;
  }

  function addContent(element: Element, style: CSSStyleDeclaration, inner: Around) {
    const isShown = style.visibility === 'visible' && !inner.isMuted;
    const isClosed = element instanceof HTMLDetailsElement && !element.open;
    let index = 0;
    for (const child of childrenOf(element)) {
      if (room <= 0 || (index % 64 === 0 && performance.now() > deadline))
        return void (cut = whole ? 'limit' : 'screen');
      if (child instanceof Text && isShown && !isClosed) addText(child, inner);
      if (!(child instanceof Element)) continue;
      const path = { parent: element, index: index++, up: inner.path };
      if (!isClosed || child.localName === 'summary') visit(child, inner, path);
    }
  }

  function visit(element: Element, outer: Around, path?: Path) {
    if (UNREAD.has(element.localName)) return;
    if (outer.depth > MAX_DEPTH) return void (cut = 'limit');
    const box = element.getBoundingClientRect();
    if (drawn && box.height > 0 && rankOf(box, outer) === RANK.far && !drawn.has(element))
      return void (cut ??= 'screen');
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none' || style.contentVisibility === 'hidden' || element.hasAttribute('inert')) return;

    const isDialog = element.matches(DIALOGS);
    const isFixed = style.position === 'fixed' || isDialog;
    const around = isFixed
      ? { ...outer, clip: screenEdges, isRow: false, isOverlay: outer.isOverlay || isDialog || !isTall(box) }
      : outer;
    const clips =
      style.overflowY !== 'visible' && display !== 'inline' && display !== 'contents' && !element.matches('html,body');
    const isFlat = box.width === 0 || box.height === 0;
    if (clips && isFlat && !element.matches('input') && !element.querySelector(DIALOGS)) return;

    const rank = display === 'contents' ? around.rank : rankOf(box, around);
    const isInline = display.startsWith('inline') || display === 'contents';
    const isBlock = element.localName === 'br' || (!isInline && display !== 'table-cell');
    function gap() {
      if (isBlock && !around.isRow) endLine();
      else if (isBlock || (display !== 'inline' && display !== 'contents')) add(' ', rank);
    }
    const isVisible = style.visibility === 'visible';
    const hasPointer = style.cursor === 'pointer';
    const labelled = element instanceof HTMLLabelElement ? element.control : null;

    gap();
    if (display === 'table-cell' || element.matches('[role=cell],[role=gridcell]')) add(' | ', rank);
    if (/^h[1-6]$/.test(element.localName)) lead = '# ';
    if (isDialog && isVisible && !isFlat) lead = 'Dialog: ';

    if (element instanceof HTMLIFrameElement || element.localName === 'frame') {
      endLine();
      if (isVisible && box.width > 4 && box.height > 4) lines.push({ rank, parts: [], frame: numberOf(element) });
      return;
    }
    noteIfUnopened(element, isFlat);

    // A styled checkbox or file button is often a label, whose own control is not drawn.
    const isStandIn = labelled !== null && !labelled.checkVisibility({ visibilityProperty: true });
    const control = isStandIn ? labelled : element;
    const isMatch = isWanted && !around.isMuted && isOwnText(element, isWanted);
    const role =
      roleOf(control) ??
      (clips && scrolls(element, style) ? 'scrollable' : undefined) ??
      (labelled || isFlat
        ? undefined
        : (scriptedRole(element, box, hasPointer, around) ?? (isMatch ? 'text' : undefined)));
    const isSaid = isVisible && role !== undefined && addControl(control, role, rank, path);
    if (isVisible && !role && !around.isMuted && element instanceof HTMLImageElement && element.alt.trim())
      add(`(image: ${brief(element.alt, MAX_NAME_CHARS)})`, rank);

    if (!isSaid) {
      const isLow = box.height <= MAX_ROW_PIXELS;
      const isFlexRow =
        display.endsWith('flex') && style.flexDirection.startsWith('row') && box.height <= MAX_ROW_PIXELS / 2;
      const isOneRow = element.matches(ROWS)
        ? isLow && !element.querySelector(ROWS)
        : isFlexRow || (role === 'clickable' && isLow);
      addContent(element, style, {
        ...around,
        clip: clips ? within(around.clip, box) : around.clip,
        rank,
        isRow: isOneRow || (around.isRow && isLow),
        isMuted: around.isMuted || (labelled !== null && !labelled.matches('[aria-label],[aria-labelledby]')),
        hasPointer: hasPointer || labelled !== null,
        isDelegated:
          !role && (listened.has(element) || (around.isDelegated && display === 'table-row-group')) && isList(element),
        keepsBreaks: style.whiteSpaceCollapse !== 'collapse',
        depth: around.depth + 1,
        path,
      });
    }
    if (isBlock) lead = '';
    gap();
  }

  const screenEdges = { top: 0, left: 0, bottom: innerHeight, right: innerWidth };
  const unset = {
    isOverlay: false,
    isRow: false,
    isMuted: false,
    hasPointer: false,
    isDelegated: false,
    keepsBreaks: false,
  };
  if (root) visit(root, { ...unset, clip: screenEdges, rank: RANK.onScreen, depth: 0 });
  endLine();
  return { lines, title: brief(document.title, MAX_NAME_CHARS), cut, unopened: unopened.length, secrets };
}
