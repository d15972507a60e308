/** Notes and regions: what people and agents put on the canvas themselves. */
import { idOf, type Caller } from '../../contract/caller.ts';
import { Colour, type Note, type Region } from '../../contract/card.ts';
import { SkerryError } from '../../contract/errors.ts';
import { holds, regionAround, type Box } from '../../contract/geometry.ts';
import { MAX_DRAWINGS, NEW_SIZES } from '../../contract/limits.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import { newId } from '../../kernel/ids.ts';
import { checkOwner, checkSize, type Records } from './records.ts';

type Drawings = { note: Note; region: Region };
type Kind = keyof Drawings;

export function drawingHandlers(records: Records): Handlers<'note' | 'region'> {
  const all = <Of extends Kind>(kind: Of) => records.list().filter((card) => card.kind === kind) as Drawings[Of][];

  function own<Of extends Kind>(kind: Of, id: string, caller: Caller, card = records.find(id)) {
    if (card?.kind !== kind)
      throw new SkerryError('NOT_FOUND', `There is no ${kind} ${id}. \`skerry ${kind} list\` shows their ids.`);
    checkOwner(caller, card);
    return card as Drawings[Of];
  }

  function checkCount(kind: Kind) {
    if (all(kind).length >= MAX_DRAWINGS)
      throw new SkerryError('TOO_LARGE', `The canvas holds at most ${MAX_DRAWINGS} ${kind}s. Remove some first.`);
  }

  /** What a new note and a new region have in common. */
  function begin(kind: Kind, { x, y, ...given }: Partial<Box>, caller: Caller, near?: string) {
    const size = { ...NEW_SIZES[kind], ...given };
    checkCount(kind);
    checkSize(kind, size);
    if ((x === undefined) !== (y === undefined))
      throw new SkerryError('BAD_REQUEST', 'Give both x and y, or neither to have a free place found.');
    const box = x === undefined || y === undefined ? records.makeRoom(size, near) : { x, y, ...size };
    return { id: newId(kind.charAt(0)), ...box, z: records.front(), owner: idOf(caller) };
  }

  function restore(kind: Kind, id: string, caller: Caller) {
    const card = own(kind, id, caller, records.findAside(id) ?? records.find(id));
    checkCount(kind);
    records.save(card, caller);
  }

  return {
    'note.add'({ text, colour, near, ...box }, { caller }) {
      const start = begin('note', box, caller, near === undefined ? idOf(caller) : records.get(near).id);
      records.save({ ...start, kind: 'note', text, colour }, caller);
      return { id: start.id };
    },
    'note.list': () => ({ notes: all('note') }),
    'note.edit': ({ id, ...edits }, { caller }) => records.save({ ...own('note', id, caller), ...edits }, caller),
    'note.remove': ({ id }, { caller }) => records.setAside(own('note', id, caller).id, caller),
    'note.restore': ({ id }, { caller }) => restore('note', id, caller),

    'region.add'({ name, colour, around, ...box }, { caller }) {
      const start = begin('region', { ...(around && regionAround(around.map(records.get))), ...box }, caller);
      const inTurn = Colour.options[all('region').length % Colour.options.length] ?? 'blue';
      records.save({ ...start, kind: 'region', name, colour: colour ?? inTurn }, caller);
      return { id: start.id };
    },
    'region.list'() {
      const cards = records.list();
      const heldBy = (region: Region) => cards.filter((card) => holds(region, card)).map(({ id }) => id);
      return { regions: all('region').map((region) => ({ ...region, cards: heldBy(region) })) };
    },
    'region.edit': ({ id, ...edits }, { caller }) => records.save({ ...own('region', id, caller), ...edits }, caller),
    'region.remove': ({ id }, { caller }) => records.setAside(own('region', id, caller).id, caller),
    'region.restore': ({ id }, { caller }) => restore('region', id, caller),
  };
}
