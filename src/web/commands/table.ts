/** Every command, once. The palette, the menus, the shortcuts and their settings are all made from this table. */
import {
  Bot,
  Diamond,
  Frame,
  Globe,
  History,
  Link,
  House,
  Info,
  Keyboard,
  LayoutDashboard,
  LogOut,
  Maximize,
  Monitor,
  OctagonX,
  PanelTop,
  Play,
  Puzzle,
  Scaling,
  ScanSearch,
  Search,
  Settings,
  StickyNote,
  SunMoon,
  Terminal,
  Workflow,
  ZoomIn,
  ZoomOut,
} from 'lucide-react';
import { cardElement, type Desk } from '../canvas/desk.ts';
import { arranging } from './arranging.ts';
import { current, DIRECTIONS, hasCards, hasTargets, onMac, type Command } from './command.ts';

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
  { id: 'new.desktop', name: 'New desktop', icon: Monitor, menus: ['ground'], run: (desk, at) => desk.newDesktop(at) },
  {
    id: 'new.browser',
    name: 'New browser tab',
    icon: Globe,
    keys: 'Shift+B',
    menus: ['ground'],
    run: (desk, at) => desk.newBrowser(at),
  },
  {
    id: 'new.run',
    name: 'Run a workflow',
    icon: Workflow,
    menus: ['ground'],
    run: ({ open }) => open({ type: 'workflow' }),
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
  { id: 'open.island', name: 'Island', icon: PanelTop, run: ({ island }) => island.move({ type: 'toggle' }) },
  { id: 'open.plugins', name: 'Plugins', icon: Puzzle, run: ({ open }) => open({ type: 'settings', page: 'Plugins' }) },
  { id: 'open.connect', name: 'Connect AI', icon: Link, run: ({ open }) => open({ type: 'connect' }) },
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
    // A verb is in the table only to have keys.
    ...COMMANDS.filter(({ id, when }) => !id.startsWith('verb.') && (when?.(desk) ?? true)),
  ];
}
