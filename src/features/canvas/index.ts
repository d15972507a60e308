/** The canvas's stored half: where each card lies. A card comes and goes with the agent or terminal that it shows. */
import type { Caller } from '../../contract/caller.ts';
import type { Card } from '../../contract/card.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { freePlace } from './placement.ts';

/** Holds a terminal of the default size at the default font. */
const NEW_CARD = { width: 812, height: 568 };

export function startCanvas({ db, events }: Kernel) {
  const list = () => db.all<Card>('SELECT * FROM cards ORDER BY rowid');
  const find = (id: string) => db.get<Card>('SELECT * FROM cards WHERE id = ?', id);

  function saveInFront(place: Omit<Card, 'z'>, by?: Caller) {
    const z = (db.get<{ z?: number }>('SELECT max(z) AS z FROM cards WHERE id != ?', place.id)?.z ?? 0) + 1;
    const card = { ...place, z };
    events.record({ type: 'card.changed', card }, by, () => db.put('cards', card));
  }

  function add(id: string, kind: Card['kind']) {
    if (!find(id)) saveInFront({ id, kind, ...freePlace(NEW_CARD, list()) });
  }

  function remove(id: string) {
    if (find(id))
      events.record({ type: 'card.removed', id }, undefined, () => db.run('DELETE FROM cards WHERE id = ?', id));
  }

  events.derive((change) => {
    if (change.type === 'agent.changed') add(change.agent.id, 'agent');
    if (change.type === 'terminal.changed' && !change.terminal.agentId) add(change.terminal.id, 'terminal');
    if (change.type === 'agent.removed' || change.type === 'terminal.removed') remove(change.id);
  });

  const handlers: Handlers<'card'> = {
    'card.list': () => ({ cards: list() }),
    'card.place'(place, { caller }) {
      const card = find(place.id);
      if (!card)
        throw new SkerryError('NOT_FOUND', `There is no card ${place.id}. \`skerry card list\` shows their ids.`);
      saveInFront({ ...card, ...place }, caller);
    },
  };

  return { handlers, list };
}
