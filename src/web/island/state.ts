/** Whether the island is open, at what, and why. */

export type View =
  | 'home'
  | 'chat'
  | 'inbox'
  | 'limits'
  | 'connect'
  | 'browser'
  | 'desktop'
  | 'changes'
  | 'run'
  | 'terminal';

export type State = {
  /** What opened by a hover or an alert also closes by itself. */
  open?: { view: View; by: 'hover' | 'alert' | 'person' };
  /** The view that the person last chose. */
  last: View;
  /** An agent's id, or a run's. Without one, the chat is the lead's. */
  tab?: string;
};

export type Move =
  | { type: 'hover' | 'leave' | 'toggle' | 'close' }
  /** Something has come into the inbox, or the last thing has left it. */
  | { type: 'alert' | 'settled' }
  | { type: 'go'; view: View }
  | { type: 'enter'; tab: string | undefined; view?: View };

export const AT_REST: State = { last: 'home' };

export function next(state: State, move: Move): State {
  const { open, ...closed } = state;
  const chosen = (view: View): State => ({ ...closed, last: view, open: { view, by: 'person' } });
  switch (move.type) {
    case 'hover':
      return open ? state : { ...closed, open: { view: 'home', by: 'hover' } };
    case 'leave':
      return open?.by === 'hover' ? closed : state;
    case 'alert':
      return open ? state : { ...closed, open: { view: 'inbox', by: 'alert' } };
    case 'settled':
      return open?.by === 'alert' ? closed : state;
    case 'toggle':
      // An alert takes no keyboard, so this is the way to it.
      if (open?.by === 'alert') return { ...closed, open: { ...open, by: 'person' } };
      return open ? closed : chosen(state.last);
    case 'close':
      return closed;
    case 'go':
      return chosen(move.view);
    case 'enter':
      return { ...chosen(move.view ?? 'chat'), tab: move.tab };
  }
}
