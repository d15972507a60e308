/** What this view is doing to the cards, ahead of the daemon: where they are being put, and which one it turned to. */
import { createContext, use } from 'react';
import { createStore } from 'zustand';
import type { Card } from '../../contract/card.ts';
import type { Cue } from '../cards/cue.ts';
import type { Session } from '../session/session.ts';

type Place = Partial<Pick<Card, 'x' | 'y' | 'width' | 'height'>>;

type State = { drafts: Record<string, Place | undefined>; cued?: { id: string; cue: Cue } };

export function createArrangement(session: Session) {
  const store = createStore<State>(() => ({ drafts: {} }));
  const draft = (id: string, place?: Place) => store.setState(({ drafts }) => ({ drafts: { ...drafts, [id]: place } }));

  /** The draft stands until the daemon has answered, so the card never jumps back in between. */
  async function place(id: string, where: Place) {
    draft(id, where);
    await session.attempt('card.place', { id, ...where });
    if (store.getState().drafts[id] === where) draft(id);
  }

  function raise(id: string) {
    const { reach, workspace } = session.store.getState();
    const z = workspace.cards.find((card) => card.id === id)?.z ?? Infinity;
    if (reach === 'online' && workspace.cards.some((card) => card.z > z)) void place(id, {});
  }

  return {
    store,
    draft,
    place,
    raise,
    cue: (id: string, type: Cue['type']) => store.setState({ cued: { id, cue: { type } } }),
  };
}

export const ArrangementContext = createContext<ReturnType<typeof createArrangement> | undefined>(undefined);

export function useArrangement() {
  const arrangement = use(ArrangementContext);
  if (!arrangement) throw new Error('Cards must be rendered inside the Canvas.');
  return arrangement;
}
