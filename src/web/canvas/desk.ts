/** One view's canvas, as its commands and panels see it. */
import type { ReactFlowInstance } from '@xyflow/react';
import { createContext, use } from 'react';
import { createStore } from 'zustand';
import { centreOf, overlaps, withContents, type Point } from '../../contract/geometry.ts';
import { NEW_SIZES } from '../../contract/limits.ts';
import type { Verb } from '../cards/card-menu.tsx';
import { createIsland } from '../island/context.ts';
import type { LaunchStart } from '../launch/launch-dialog.tsx';
import type { Session } from '../session/session.ts';
import { createArrangement } from './arrangement.ts';
import { createCamera } from './camera.ts';
import { createGestures } from './gestures.ts';
import { neighbour } from './neighbour.ts';
import { tidy } from './tidy.ts';

export type Overlay =
  | { type: 'palette' }
  | { type: 'activity' }
  | { type: 'connect' }
  | { type: 'workflow' }
  | { type: 'settings'; page: 'General' | 'Keyboard' | 'Plugins' | 'About' }
  | { type: 'launch'; start: LaunchStart }
  | { type: 'menu'; anchor: DOMRect; align: 'start' | 'end' };

type Panels = { overlay?: Overlay; home: 'folded' | 'open' | 'arranging' };

export const isNarrow = () => matchMedia('(width < 900px)').matches;

export const cardElement = (id = '') => document.querySelector<HTMLElement>(`[data-id="${id}"] > [tabindex]`);

export function createDesk(session: Session, flow: ReactFlowInstance) {
  const { attempt, store: mirror } = session;
  const arrangement = createArrangement(session);
  const { cards, find, targets, select } = arrangement;
  const camera = createCamera(flow);
  const panels = createStore<Panels>(() => ({ home: isNarrow() ? 'folded' : 'open' }));
  const open = (overlay?: Overlay) => panels.setState({ overlay });

  function show(id: string) {
    const card = find(id);
    if (card) camera.show(card);
    arrangement.raise(id);
  }

  /** Shows a card and gives it the keyboard. A terminal then takes it further, when it is cued. */
  function turnTo(id: string, why?: 'opened' | 'visited') {
    select([]);
    show(id);
    cardElement(id)?.focus({ preventScroll: true });
    if (why) arrangement.cue(id, { type: why });
  }

  async function draw(kind: 'note' | 'region', adding: Promise<{ id: string } | undefined>) {
    const added = await adding;
    if (!added) return;
    arrangement.added({ kind, ...added });
    turnTo(added.id, 'opened');
  }

  /** The current card if it is in sight, or else the one nearest to the middle. */
  function cardAtHand() {
    const sight = camera.sight();
    const inSight = cards().filter((card) => card.kind !== 'region' && overlaps(card, sight));
    return inSight.find(({ id }) => id === arrangement.store.getState().current) ?? neighbour(sight, inSight);
  }

  function inMiddle({ width, height }: { width: number; height: number }) {
    const { x, y } = centreOf(camera.sight());
    return { x: Math.round(x - width / 2), y: Math.round(y - height / 2) };
  }

  return {
    session,
    arrangement,
    camera,
    gestures: createGestures(arrangement, camera),
    panels,
    island: createIsland(),
    /** What each card offers in its own menu. */
    verbs: new Map<string, Verb[]>(),
    open,
    show,
    turnTo,
    async newAgent(provider?: string) {
      const recent = await attempt('folder.list', {});
      if (recent) open({ type: 'launch', start: { ...recent, provider } });
    },
    async newTerminal(at?: Point) {
      const opened = await attempt('terminal.open', {});
      if (opened && at) await attempt('card.place', { id: opened.id, ...at });
      if (opened) turnTo(opened.id, 'opened');
    },
    async newDesktop(at?: Point) {
      const started = await attempt('desktop.start', {});
      if (started && at) await attempt('card.place', { id: started.id, ...at });
      if (started) turnTo(started.id);
    },
    async newBrowser(at?: Point) {
      const opened = await attempt('browser.open', { url: 'about:blank' });
      const cardId = mirror.getState().workspace.tabs.find(({ id }) => id === opened?.id)?.cardId;
      if (cardId && at) await attempt('card.place', { id: cardId, ...at });
      if (cardId) turnTo(cardId, 'opened');
    },
    newNote(at?: Point) {
      const near = cardAtHand()?.id;
      return draw('note', attempt('note.add', { text: '', ...(at ?? (near ? { near } : inMiddle(NEW_SIZES.note))) }));
    },
    newRegion(at?: Point) {
      const around = targets().map(({ id }) => id);
      const add = (where?: object) => draw('region', attempt('region.add', { name: 'Region', ...where }));
      if (around.length > 0) return add({ around });
      // Among cards, the daemon finds it a free place.
      return add(at ?? (cardAtHand() ? undefined : inMiddle(NEW_SIZES.region)));
    },
    /** Several chosen cards, or a chosen region, or else everything. */
    tidyUp() {
      const chosen = withContents(targets(), cards());
      const before = chosen.length > 1 ? chosen : cards();
      const after = tidy(before);
      arrangement.place(before, after);
      camera.showAll(after);
    },
    /** From inside a terminal, it leads into the next one. */
    step(direction: Point) {
      const from = find(arrangement.store.getState().current);
      const all = cards().filter(({ kind }) => kind !== 'region');
      const next = from ? neighbour(from, all, direction) : (cardAtHand() ?? neighbour(camera.sight(), all));
      if (!next) return;
      const { selected } = arrangement.store.getState();
      turnTo(next.id, document.activeElement?.matches('[data-id] textarea') ? 'visited' : undefined);
      select(selected);
    },
    /** Each in turn, with the keyboard on its request if it has one. */
    nextInNeed() {
      const waiting = mirror.getState().workspace.agents.filter(({ status }) => status === 'needs-you');
      const after = waiting.findIndex(({ id }) => id === arrangement.store.getState().current) + 1;
      const inHome = document.querySelector<HTMLElement>('.home .request:not(:focus-within)');
      const next = waiting[after] ?? (inHome ? undefined : waiting[0]);
      const request = next ? cardElement(next.id)?.querySelector<HTMLElement>('.request') : inHome;
      if (next) turnTo(next.id, request ? undefined : 'visited');
      else arrangement.store.setState({ current: undefined });
      request?.focus({ preventScroll: true });
      if (!next && !request)
        session.toasts.add({ id: 'calm', type: 'done', description: 'Nothing needs you.', timeout: 2000 });
    },
    /** Leaves every card. */
    letGo() {
      arrangement.store.setState({ selected: new Set(), current: undefined });
      document.querySelector<HTMLElement>('[data-id] :focus')?.blur();
    },
  };
}

export type Desk = ReturnType<typeof createDesk>;

export const DeskContext = createContext<Desk | undefined>(undefined);

export function useDesk() {
  const desk = use(DeskContext);
  if (!desk) throw new Error('This must be rendered inside the Canvas.');
  return desk;
}
