import { visible } from '../../contract/visible.ts';
import { indent, paint, table } from '../format.ts';
import type { Replies } from './index.ts';

export const canvasReplies: Replies = {
  'card.list': ({ cards }) =>
    table(
      ['ID', 'KIND', 'X', 'Y', 'WIDTH', 'HEIGHT'],
      cards.map(({ id, kind, x, y, width, height }) => [id, kind, ...[x, y, width, height].map(Math.round)]),
      'No cards.',
    ),
  'note.list': ({ notes }) =>
    notes.map(({ id, owner, text }) => `${paint('bold', id)}  by ${owner}\n${indent(visible(text))}`).join('\n\n') ||
    'No notes. Add one with `skerry note add TEXT`.',
  'region.list': ({ regions }) =>
    table(
      ['ID', 'NAME', 'COLOUR', 'CARDS'],
      regions.map(({ id, name, colour, cards }) => [id, name, colour, cards.join(' ')]),
      'No regions. Add one with `skerry region add NAME`.',
    ),
  'view.open': ({ url }) => url,
};
