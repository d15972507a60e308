import { createContext, use } from 'react';
import { createStore, useStore } from 'zustand';
import type { Agent } from '../../contract/agent.ts';
import { AT_REST, next, type Move } from './state.ts';

export function createIsland() {
  const store = createStore(() => AT_REST);
  return { store, move: (move: Move) => store.setState((state) => next(state, move), true) };
}

/** What differs between the island's own page and the canvas. */
export type Island = ReturnType<typeof createIsland> & {
  /** On the canvas an agent's terminal is its card. */
  showCard?: (id: string) => void;
  openCanvas?: () => void;
};

export const IslandContext = createContext<Island | undefined>(undefined);

export function useIsland() {
  const island = use(IslandContext);
  if (!island) throw new Error('This must be rendered inside the island.');
  const { store, move, showCard } = island;

  function showTerminal(id: string) {
    move(showCard ? { type: 'close' } : { type: 'enter', tab: id, view: 'terminal' });
    showCard?.(id);
  }
  return { ...island, ...useStore(store), showTerminal };
}

/** A workflow's step that has ended is reached through its run. */
export const isOwnRow = ({ owner, running }: Agent) => running || !owner.startsWith('r_');
