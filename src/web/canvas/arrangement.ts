/** What this view is doing to the cards, ahead of the daemon: which it has chosen, and where they are being put. */
import { createStore } from 'zustand';
import type { Card, Note, Region } from '../../contract/card.ts';
import { boxOf, type Box } from '../../contract/geometry.ts';
import type { Cue } from '../cards/cue.ts';
import { byId, type Session } from '../session/session.ts';
import { createHistory } from './history.ts';

type State = {
  drafts: ReadonlyMap<string, Card>;
  /** Lines that show what a gesture has snapped to. */
  guides: Box[];
  selected: ReadonlySet<string>;
  /** The card that last had the focus. */
  current?: string;
  cues: Record<string, Cue | undefined>;
};

export const isDrawing = (card: Card): card is Note | Region => card.kind === 'note' || card.kind === 'region';

const isResized = (a: Box, b: Box) => a.width !== b.width || a.height !== b.height;

export function createArrangement({ store: mirror, attempt, toasts }: Session) {
  const store = createStore<State>(() => ({ drafts: new Map(), guides: [], selected: new Set(), cues: {} }));
  const history = createHistory();

  const stored = (id = '') => byId(mirror.getState().workspace.cards, id);
  const find = (id = '') => stored(id) && (store.getState().drafts.get(id) ?? stored(id));
  const cards = () => mirror.getState().workspace.cards.map((card) => store.getState().drafts.get(card.id) ?? card);

  const cue = (id: string, given: Cue) => store.setState(({ cues }) => ({ cues: { ...cues, [id]: given } }));

  function draft(moved: Card[], guides: Box[] = []) {
    const entries = moved.map((card) => [card.id, card] as const);
    store.setState(({ drafts }) => ({ drafts: new Map([...drafts, ...entries]), guides }));
  }

  /** The drafts stand until the daemon has answered, so no card jumps back in between. */
  async function send(wanted: Card[]) {
    const moved = wanted.filter(({ id }) => stored(id)).sort((a, b) => a.z - b.z);
    const resized = moved.filter((card) => isResized(card, stored(card.id) ?? card));
    draft(moved);
    if (moved.length > 0)
      await attempt('card.place', { places: moved.map((card) => ({ id: card.id, ...boxOf(card) })) });
    const drafts = new Map(store.getState().drafts);
    for (const card of wanted) if (drafts.get(card.id) === card) drafts.delete(card.id);
    store.setState({ drafts });
    for (const { id } of resized) cue(id, { type: 'resized' });
  }

  const each = (verb: 'remove' | 'restore', drawings: Pick<Note | Region, 'id' | 'kind'>[]) => () =>
    Promise.all(drawings.map(({ id, kind }) => attempt(`${kind}.${verb}`, { id })));

  return {
    store,
    history,
    find,
    cards,
    cue,
    draft,
    /** As one step, which can be undone. */
    place(before: Card[], after: Card[]) {
      history.add({ undo: () => send(before), redo: () => send(after) });
      void send(after);
    },
    raise(id: string) {
      const { reach, workspace } = mirror.getState();
      const z = stored(id)?.z ?? Infinity;
      if (reach === 'online' && workspace.cards.some((card) => card.z > z))
        void attempt('card.place', { places: [{ id }] });
    },
    added: (drawing: Pick<Note | Region, 'id' | 'kind'>) =>
      history.add({ undo: each('remove', [drawing]), redo: each('restore', [drawing]) }),
    async remove(drawings: (Note | Region)[]) {
      const step = { undo: each('restore', drawings), redo: each('remove', drawings) };
      if (!(await step.redo()).some(Boolean)) return;
      history.add(step);
      function onClick() {
        history.undo(step);
        toasts.close(toast);
      }
      const toast = toasts.add({
        type: 'done',
        description: `Removed ${drawings.length === 1 ? `the ${drawings[0]?.kind}` : `${drawings.length} items`}.`,
        actionProps: { children: 'Undo', onClick },
      });
    },
    select: (ids: Iterable<string>) => store.setState({ selected: new Set(ids) }),
    toggle(id: string) {
      const selected = new Set(store.getState().selected);
      if (!selected.delete(id)) selected.add(id);
      store.setState({ selected });
    },
    /** What a command acts on: the selection, or else the current card. */
    targets() {
      const { selected, current } = store.getState();
      const chosen = [...selected].flatMap((id) => find(id) ?? []);
      return chosen.length > 0 ? chosen : [find(current) ?? []].flat();
    },
  };
}

export type Arrangement = ReturnType<typeof createArrangement>;
