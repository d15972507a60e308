/** Cards in the database. Notes and regions are cards that hold their own content. */
import { idOf, type Caller } from '../../contract/caller.ts';
import type { Card, Place } from '../../contract/card.ts';
import { SkerryError } from '../../contract/errors.ts';
import { boxOf, type Box } from '../../contract/geometry.ts';
import { SIDES } from '../../contract/limits.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { landing } from './placement.ts';

const COLUMNS = 'id, kind, x, y, width, height, z, text, name, colour, owner';

/** Removed notes and regions that can still be brought back. */
const KEPT_REMOVED = 1000;

export const mayChange = (caller: Caller, card: Card) =>
  caller.kind === 'person' || !('owner' in card) || card.owner === idOf(caller);

export function checkOwner(caller: Caller, card: Card) {
  if (mayChange(caller, card)) return;
  throw new SkerryError(
    'FORBIDDEN',
    `Someone else added the ${card.kind} ${card.id}. Add your own, or ask the person.`,
  );
}

export function checkSize(kind: Card['kind'], { width, height }: Pick<Box, 'width' | 'height'>) {
  const { minWidth, minHeight, max } = SIDES[kind];
  if (width >= minWidth && height >= minHeight && Math.max(width, height) <= max) return;
  throw new SkerryError(
    'BAD_REQUEST',
    `${width} by ${height} does not fit: ${kind}s take from ${minWidth} by ${minHeight} to ${max} by ${max}.`,
  );
}

export function createRecords({ db, events }: Kernel) {
  const list = () => db.all<Card>(`SELECT ${COLUMNS} FROM cards WHERE removedAt IS NULL ORDER BY rowid`);
  const find = (id: string) => db.get<Card>(`SELECT ${COLUMNS} FROM cards WHERE id = ? AND removedAt IS NULL`, id);
  const front = () => (db.get<{ z?: number }>('SELECT max(z) AS z FROM cards')?.z ?? 0) + 1;

  const save = (card: Card, by?: Caller, project?: string) =>
    events.record({ type: 'card.changed', card }, by, () => db.put('cards', { ...card, project }));

  /** One event for all, however many a gesture moved. The last comes to the front. */
  function place(cards: Card[], by?: Caller) {
    const lowest = front();
    const places = cards.map((card, index): Place => ({ id: card.id, ...boxOf(card), z: lowest + index }));
    events.record({ type: 'card.placed', places }, by, () => {
      for (const { id, x, y, width, height, z } of places)
        db.run('UPDATE cards SET x = ?, y = ?, width = ?, height = ?, z = ? WHERE id = ?', x, y, width, height, z, id);
    });
  }

  return {
    list,
    find,
    front,
    save,
    place,
    get(id: string) {
      const card = find(id);
      if (card) return card;
      throw new SkerryError('NOT_FOUND', `There is no card ${id}. \`skerry card list\` shows their ids.`);
    },
    firstOf: (project: string) =>
      db.get<{ id: string }>('SELECT id FROM cards WHERE project = ? ORDER BY rowid LIMIT 1', project)?.id,
    /** Finds free space near a card, and lets that card's region grow around it. */
    makeRoom(size: Pick<Box, 'width' | 'height'>, nearId?: string) {
      const cards = list();
      const { box, grown } = landing(
        size,
        cards,
        cards.find(({ id }) => id === nearId),
      );
      if (grown) place([grown]);
      return box;
    },
    delete: (id: string) =>
      events.record({ type: 'card.removed', id }, undefined, () => db.run('DELETE FROM cards WHERE id = ?', id)),
    setAside: (id: string, by: Caller) =>
      events.record({ type: 'card.removed', id }, by, () => {
        db.run('UPDATE cards SET removedAt = ? WHERE id = ?', Date.now(), id);
        db.run(
          'DELETE FROM cards WHERE id IN (SELECT id FROM cards WHERE removedAt ORDER BY removedAt DESC LIMIT -1 OFFSET ?)',
          KEPT_REMOVED,
        );
      }),
    findAside: (id: string) => db.get<Card>(`SELECT ${COLUMNS} FROM cards WHERE id = ? AND removedAt`, id),
    idsOf: (kind: Card['kind']) =>
      db.all<{ id: string }>('SELECT id FROM cards WHERE kind = ?', kind).map(({ id }) => id),
  };
}

export type Records = ReturnType<typeof createRecords>;
