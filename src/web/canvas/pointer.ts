/** What the pointer and the focus do on the board. */
import type { ReactFlowProps } from '@xyflow/react';
import type { MouseEvent as ReactMouseEvent, SyntheticEvent } from 'react';
import { boundsOf, encloses, overlaps } from '../../contract/geometry.ts';
import { FAR_ZOOM } from './camera.ts';
import { cardElement, type Desk } from './desk.ts';

/** The pointer may cross a card on its way to another. */
const HOVER_MS = 150;

/** The card that an event happened in, if it came from an element that matches `selector`. */
const cardOf = ({ target }: SyntheticEvent, selector = '*') =>
  (target as Element).closest(selector)?.closest<HTMLElement>('.react-flow__node')?.dataset.id;

const isOnGround = ({ target }: SyntheticEvent) => (target as Element).matches('.react-flow__pane');

/** Selects what a band, drawn from here until the button is released, touches. */
function selectByBand({ arrangement, camera }: Desk, start: ReactMouseEvent) {
  const corner = ({ clientX: x, clientY: y }: Pick<MouseEvent, 'clientX' | 'clientY'>) => ({
    ...camera.pointAt({ x, y }),
    width: 0,
    height: 0,
  });
  const from = corner(start);
  const kept = arrangement.store.getState().selected;

  function onMove(event: MouseEvent) {
    const band = boundsOf([from, corner(event)]);
    const caught = arrangement.cards().filter((card) => (card.kind === 'region' ? encloses : overlaps)(band, card));
    arrangement.store.setState({ guides: [band], selected: new Set([...kept, ...caught.map(({ id }) => id)]) });
  }

  function onRelease() {
    removeEventListener('mousemove', onMove);
    arrangement.store.setState({ guides: [] });
  }

  addEventListener('mousemove', onMove);
  addEventListener('mouseup', onRelease, { once: true });
}

export function boardEvents(desk: Desk): ReactFlowProps {
  const { arrangement, camera, session } = desk;
  let hover: ReturnType<typeof setTimeout> | undefined;

  /** What is chosen stays so only while the person deals with a part of it. */
  function choose(id: string) {
    if (!arrangement.store.getState().selected.has(id)) arrangement.select([]);
    arrangement.store.setState({ current: id });
  }

  return {
    onNodeDrag: ({ altKey }, { id, position }) => desk.gestures.move(id, position, altKey),
    onPaneClick: ({ shiftKey }) => shiftKey || desk.letGo(),
    onPointerDownCapture(event) {
      const id = cardOf(event);
      if (!id || (event.shiftKey && cardOf(event, '.card-grip'))) return;
      choose(id);
      arrangement.raise(id);
    },
    onMouseDownCapture(event) {
      const id = cardOf(event, '.card-grip');
      if (!event.shiftKey || event.button !== 0 || !(id || isOnGround(event))) return;
      event.stopPropagation();
      event.preventDefault();
      // The keyboard leaves the terminal, so that it can act on the selection.
      document.querySelector<HTMLElement>('[data-id] :focus')?.blur();
      if (id) arrangement.toggle(id);
      else selectByBand(desk, event);
    },
    onDoubleClick(event) {
      const card = !cardOf(event, 'input, button') && arrangement.find(cardOf(event, '.card-grip'));
      if (card && cardOf(event, 'label')) arrangement.cue(card.id, { type: 'opened' });
      else if (card) camera.showAll([card]);
    },
    onContextMenu(event) {
      // Text keeps the browser's own menu, with its copy and paste.
      const id =
        cardOf(event, '.card-grip') ?? ((event.target as Element).matches('[data-id] > *') ? cardOf(event) : undefined);
      if (!id && !isOnGround(event)) return;
      event.preventDefault();
      if (id) choose(id);
      else arrangement.store.setState({ current: undefined });
      desk.open({ type: 'menu', anchor: new DOMRect(event.clientX, event.clientY), align: 'start' });
    },
    onFocus(event) {
      const current = cardOf(event);
      if (current) arrangement.store.setState({ current });
    },
    // Neither Enter nor hovering may lead the keys into something that cannot be read.
    onKeyDownCapture(event) {
      const id = event.key === 'Enter' && cardOf(event, '[data-id] > :focus');
      if (id) desk.show(id);
    },
    onKeyUp(event) {
      const id = event.key === 'Tab' && cardOf(event);
      if (id) desk.show(id);
    },
    onPointerMove(event) {
      clearTimeout(hover);
      const card = camera.zoom() >= FAR_ZOOM && arrangement.find(cardOf(event));
      const wanted = session.store.getState().workspace.settings.focusOnHover && event.buttons === 0 && !event.shiftKey;
      if (!wanted || !card || card.kind === 'region' || cardElement(card.id)?.matches(':focus-within')) return;
      hover = setTimeout(() => {
        if (!document.querySelector('.dialog, .popup')) arrangement.cue(card.id, { type: 'visited' });
      }, HOVER_MS);
    },
    onPointerLeave: () => clearTimeout(hover),
  };
}
