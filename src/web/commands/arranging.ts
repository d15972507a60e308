/** The table's section for selecting, moving and changing cards. */
import {
  Ellipsis,
  LayoutGrid,
  Move,
  Palette,
  Pencil,
  Redo2,
  Scaling,
  SquareCheck,
  SquareDashed,
  SquareDashedMousePointer,
  Trash2,
  Undo2,
} from 'lucide-react';
import type { Colour } from '../../contract/card.ts';
import { GAP } from '../../contract/geometry.ts';
import { isDrawing } from '../canvas/arrangement.ts';
import { cardElement, type Desk } from '../canvas/desk.ts';
import { current, DIRECTIONS, hasCards, hasTargets, onMac, type Command } from './command.ts';

const COLOURS: Colour[] = ['blue', 'violet', 'pink', 'cyan', 'grey'];

const drawings = ({ arrangement }: Desk) => arrangement.targets().filter(isDrawing);
const hasDrawings = (desk: Desk) => drawings(desk).length > 0;

export const arranging: Command[] = [
  {
    id: 'arrange.tidy',
    name: 'Tidy up',
    icon: LayoutGrid,
    keys: 'Shift+G',
    menus: ['ground', 'group'],
    when: hasCards,
    run: (desk) => desk.tidyUp(),
  },
  {
    id: 'arrange.undo',
    name: 'Undo',
    icon: Undo2,
    keys: 'Mod+Z',
    menus: ['ground'],
    when: ({ arrangement }) => arrangement.history.canUndo(),
    run: ({ arrangement }) => arrangement.history.undo(),
  },
  {
    id: 'arrange.redo',
    name: 'Redo',
    icon: Redo2,
    keys: { macos: 'Meta+Shift+Z', linux: 'Ctrl+Shift+Z', windows: 'Ctrl+Y Ctrl+Shift+Z' },
    menus: ['ground'],
    when: ({ arrangement }) => arrangement.history.canRedo(),
    run: ({ arrangement }) => arrangement.history.redo(),
  },
  {
    id: 'select.all',
    name: 'Select all',
    icon: SquareDashedMousePointer,
    keys: 'Mod+A',
    menus: ['ground'],
    when: hasCards,
    run: ({ arrangement }) => arrangement.select(arrangement.cards().map(({ id }) => id)),
  },
  {
    id: 'select.toggle',
    name: 'Select or deselect this',
    icon: SquareCheck,
    keys: 'X',
    when: (desk) => Boolean(current(desk)),
    run: (desk) => desk.arrangement.toggle(current(desk)?.id ?? ''),
  },
  {
    id: 'select.none',
    name: 'Select nothing',
    icon: SquareDashed,
    keys: 'Escape',
    when: hasTargets,
    run: (desk) => desk.letGo(),
  },
  {
    id: 'card.menu',
    name: 'Open the menu of this card',
    icon: Ellipsis,
    keys: 'M',
    when: hasTargets,
    run({ arrangement, open }) {
      const button = cardElement(arrangement.targets()[0]?.id)?.querySelector('[aria-haspopup=menu]');
      if (button) open({ type: 'menu', anchor: button.getBoundingClientRect(), align: 'end' });
    },
  },
  {
    id: 'verb.Rename',
    name: 'Rename',
    icon: Pencil,
    keys: 'F2',
    when: hasTargets,
    run(desk) {
      const { id = '', kind } = current(desk) ?? {};
      if (kind === 'region') return desk.arrangement.cue(id, { type: 'opened' });
      return desk.verbs
        .get(id)
        ?.find(({ name }) => name === 'Rename')
        ?.run();
    },
  },
  {
    id: 'region.rename',
    name: 'Rename the region',
    icon: Pencil,
    menus: ['card', 'group'],
    when: (desk) => current(desk)?.kind === 'region',
    run: (desk) => desk.arrangement.cue(current(desk)?.id ?? '', { type: 'opened' }),
  },
  {
    id: 'drawing.remove',
    name: 'Remove note or region',
    icon: Trash2,
    keys: onMac('Backspace Delete', 'Delete Backspace'),
    menus: ['card', 'group'],
    when: hasDrawings,
    run: (desk) => desk.arrangement.remove(drawings(desk)),
  },
  ...COLOURS.map((colour): Command => ({
    id: `colour.${colour}`,
    name: `Colour it ${colour}`,
    icon: Palette,
    colour,
    menus: ['card', 'group'],
    when: hasDrawings,
    run: (desk) => drawings(desk).map(({ id, kind }) => desk.session.attempt(`${kind}.edit`, { id, colour })),
  })),
  ...DIRECTIONS.map(({ word, x, y }): Command => ({
    id: `move.${word}`,
    name: `Move it ${word}`,
    icon: Move,
    keys: `Shift+${word}`,
    when: hasTargets,
    run: ({ gestures }) => gestures.nudge({ x: x * GAP, y: y * GAP }),
  })),
  ...DIRECTIONS.map(({ word, stretch, x, y }): Command => ({
    id: `size.${stretch}`,
    name: `Make it ${stretch}`,
    icon: Scaling,
    keys: `Mod+Shift+${word}`,
    when: hasTargets,
    run: ({ gestures }) => gestures.stretch({ x: x * GAP, y: y * GAP }),
  })),
];
