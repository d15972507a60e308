/** Every command, once. The palette, the menus, the shortcuts and their settings are all made from this table. */
import {
  ArrowDown,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  Bot,
  Diamond,
  Ellipsis,
  Frame,
  History,
  House,
  Info,
  Keyboard,
  LayoutDashboard,
  LayoutGrid,
  LogOut,
  Maximize,
  Move,
  OctagonX,
  Palette,
  Pencil,
  Play,
  Redo2,
  Scaling,
  ScanSearch,
  Search,
  Settings,
  SquareCheck,
  SquareDashed,
  SquareDashedMousePointer,
  StickyNote,
  SunMoon,
  Terminal,
  Trash2,
  Undo2,
  ZoomIn,
  ZoomOut,
  type LucideIcon,
} from 'lucide-react';
import type { Colour } from '../../contract/card.ts';
import { GAP, type Point } from '../../contract/geometry.ts';
import { isDrawing } from '../canvas/arrangement.ts';
import { cardElement, type Desk } from '../canvas/desk.ts';
import type { Bindable } from './bindings.ts';

export type Command = Bindable & {
  icon: LucideIcon;
  /** The menus that list it: of the bare canvas, of one card, and of a region or a selection. */
  menus?: ('ground' | 'card' | 'group')[];
  /** Menus show it as a swatch. */
  colour?: Colour;
  when?: (desk: Desk) => boolean;
  /** `at` is where on the canvas its menu was opened. */
  run: (desk: Desk, at?: Point) => unknown;
};

const DIRECTIONS = [
  { word: 'left', icon: ArrowLeft, x: -1, y: 0, stretch: 'narrower' },
  { word: 'right', icon: ArrowRight, x: 1, y: 0, stretch: 'wider' },
  { word: 'up', icon: ArrowUp, x: 0, y: -1, stretch: 'shorter' },
  { word: 'down', icon: ArrowDown, x: 0, y: 1, stretch: 'taller' },
];

const COLOURS: Colour[] = ['blue', 'violet', 'pink', 'cyan', 'grey'];

const onMac = (macos: string, others: string) => ({ macos, linux: others, windows: others });

const current = ({ arrangement }: Desk) => arrangement.find(arrangement.store.getState().current);
const drawings = ({ arrangement }: Desk) => arrangement.targets().filter(isDrawing);
const hasCards = ({ arrangement }: Desk) => arrangement.cards().length > 0;
const hasTargets = ({ arrangement }: Desk) => arrangement.targets().length > 0;
const hasDrawings = (desk: Desk) => drawings(desk).length > 0;

/** These take Shift, so that words typed at the bare canvas by mistake start nothing. */
const creating: Command[] = [
  { id: 'new.agent', name: 'New agent', icon: Bot, keys: 'Shift+A', menus: ['ground'], run: (desk) => desk.newAgent() },
  {
    id: 'new.terminal',
    name: 'New terminal',
    icon: Terminal,
    keys: 'Shift+T',
    menus: ['ground'],
    run: (desk, at) => desk.newTerminal(at),
  },
  {
    id: 'new.note',
    name: 'New note',
    icon: StickyNote,
    keys: 'Shift+S',
    menus: ['ground'],
    run: (desk, at) => desk.newNote(at),
  },
  {
    id: 'new.region',
    name: 'New region',
    icon: Frame,
    keys: 'Shift+R',
    menus: ['ground', 'card', 'group'],
    run: (desk, at) => desk.newRegion(at),
  },
];

const going: Command[] = [
  {
    id: 'go.needs-you',
    name: 'Go to the next agent that needs you',
    icon: Diamond,
    keys: onMac('Meta+J J', 'Ctrl+Shift+Space J'),
    everywhere: true,
    run: (desk) => desk.nextInNeed(),
  },
  ...DIRECTIONS.map(({ word, icon, x, y }): Command => ({
    id: `go.${word}`,
    name: `Go one card ${word}`,
    icon,
    keys: {
      macos: `Ctrl+Meta+${word} ${word}`,
      linux: `Alt+Shift+${word} ${word}`,
      windows: `Ctrl+Alt+${word} ${word}`,
    },
    everywhere: true,
    when: hasCards,
    run: (desk) => desk.step({ x, y }),
  })),
  {
    id: 'go.out',
    name: 'Step out of the card',
    icon: LogOut,
    keys: 'Shift+Escape',
    everywhere: true,
    when: hasTargets,
    run: (desk) => cardElement(current(desk)?.id)?.focus({ preventScroll: true }),
  },
];

const zooming: Command[] = [
  {
    id: 'zoom.card',
    name: 'Zoom to this',
    icon: ScanSearch,
    keys: 'Z',
    menus: ['card', 'group'],
    when: hasTargets,
    run: ({ camera, arrangement }) => camera.showAll(arrangement.targets()),
  },
  {
    id: 'zoom.all',
    name: 'Zoom to everything',
    icon: Maximize,
    keys: 'F',
    menus: ['ground'],
    when: hasCards,
    run: ({ camera, arrangement }) => camera.showAll(arrangement.cards()),
  },
  { id: 'zoom.in', name: 'Zoom in', icon: ZoomIn, keys: 'Plus Shift+Plus =', run: ({ camera }) => camera.zoomIn() },
  { id: 'zoom.out', name: 'Zoom out', icon: ZoomOut, keys: '-', run: ({ camera }) => camera.zoomOut() },
  { id: 'zoom.actual', name: 'Zoom to 100%', icon: Scaling, keys: '0', run: ({ camera }) => camera.actualSize() },
];

const arranging: Command[] = [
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
    id: 'region.rename',
    name: 'Rename the region',
    icon: Pencil,
    menus: ['card', 'group'],
    when: (desk) => current(desk)?.kind === 'region',
    run: (desk) => desk.arrangement.cue(current(desk)?.id ?? '', 'opened'),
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

const opening: Command[] = [
  {
    id: 'open.palette',
    name: 'Search',
    icon: Search,
    keys: { macos: 'Meta+K /', linux: 'Ctrl+Shift+K Ctrl+K /', windows: 'Ctrl+Shift+P Ctrl+K /' },
    everywhere: true,
    run: ({ open }) => open({ type: 'palette' }),
  },
  {
    id: 'open.settings',
    name: 'Settings',
    icon: Settings,
    keys: 'Mod+,',
    menus: ['ground'],
    run: ({ open }) => open({ type: 'settings', page: 'General' }),
  },
  {
    id: 'open.keys',
    name: 'Keyboard shortcuts',
    icon: Keyboard,
    keys: 'Shift+?',
    run: ({ open }) => open({ type: 'settings', page: 'Keyboard' }),
  },
  { id: 'open.about', name: 'About Skerry', icon: Info, run: ({ open }) => open({ type: 'settings', page: 'About' }) },
  {
    id: 'home.toggle',
    name: 'Fold or unfold Home',
    icon: House,
    keys: 'H',
    run: ({ panels }) => panels.setState(({ home }) => ({ home: home === 'folded' ? 'open' : 'folded' })),
  },
  {
    id: 'home.arrange',
    name: 'Arrange Home',
    icon: LayoutDashboard,
    run: ({ panels }) => panels.setState({ home: 'arranging' }),
  },
  ...(['dark', 'light', 'system'] as const).map((value): Command => ({
    id: `theme.${value}`,
    name: `Use the ${value} theme`,
    icon: SunMoon,
    run: ({ session }) => session.attempt('settings.set', { key: 'theme', value }),
  })),
];

const isStopped = ({ session }: Desk) => session.store.getState().workspace.stopped !== undefined;

const overseeing: Command[] = [
  {
    id: 'control.stop',
    name: 'Stop all',
    icon: OctagonX,
    keys: onMac('Meta+.', 'Ctrl+Shift+X'),
    everywhere: true,
    run: ({ session }) => session.attempt('control.stop', {}),
  },
  {
    id: 'control.resume',
    name: 'Resume after Stop all',
    icon: Play,
    when: isStopped,
    run: ({ session }) => session.attempt('control.resume', {}),
  },
  { id: 'open.activity', name: 'Activity', icon: History, run: ({ open }) => open({ type: 'activity' }) },
];

export const SECTIONS = {
  Create: creating,
  Go: going,
  Zoom: zooming,
  Arrange: arranging,
  View: opening,
  Oversee: overseeing,
};

export const COMMANDS = Object.values(SECTIONS).flat();

/** What can be done now, starting with what the one chosen card offers of its own. */
export function availableCommands(desk: Desk) {
  const [only, ...more] = desk.arrangement.targets();
  const verbs = (only && more.length === 0 && desk.verbs.get(only.id)) || [];
  return [
    ...verbs.map(({ name, icon, run }): Command => ({ id: `verb.${name}`, name, icon, menus: ['card'], run })),
    ...COMMANDS.filter(({ when }) => when?.(desk) ?? true),
  ];
}
