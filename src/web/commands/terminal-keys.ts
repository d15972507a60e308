/** The commands of a terminal that has the keyboard. The island's terminals have them too, so nothing here knows the canvas. */
import { bind, type Bindable } from './bindings.ts';
import type { Preset } from './chords.ts';

const KEYS = [
  {
    id: 'terminal.copy',
    name: 'Copy',
    keys: { macos: 'Meta+C', linux: 'Ctrl+Shift+C Ctrl+Insert', windows: 'Ctrl+Shift+C Ctrl+Insert Ctrl+C' },
  },
  {
    id: 'terminal.paste',
    name: 'Paste',
    keys: { macos: 'Meta+V', linux: 'Ctrl+Shift+V Shift+Insert', windows: 'Ctrl+Shift+V Shift+Insert Ctrl+V' },
  },
  { id: 'terminal.find', name: 'Find', keys: { macos: 'Meta+F', linux: 'Ctrl+Shift+F', windows: 'Ctrl+Shift+F' } },
  { id: 'terminal.page-up', name: 'Scroll a page up', keys: 'Shift+PageUp' },
  { id: 'terminal.page-down', name: 'Scroll a page down', keys: 'Shift+PageDown' },
  { id: 'terminal.restart', name: 'Start again what has ended', keys: 'Mod+Enter' },
] as const;

export const TERMINAL_KEYS = KEYS.map((command): Bindable => ({ ...command, inTerminal: true }));

/** A chord that the person gave to a command of the canvas is no longer the terminal's. */
export function terminalCommandOf(chord: string, preset: Preset, own: Record<string, string>) {
  const others = Object.keys(own).flatMap((id) => (id.startsWith('terminal.') ? [] : { id, name: id }));
  const id = bind([...others, ...TERMINAL_KEYS], preset, own).bound.get(chord)?.command.id;
  return KEYS.find((command) => command.id === id)?.id;
}
