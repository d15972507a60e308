/** The keys that a terminal keeps for itself, and the one encoding that xterm.js lacks. */
import type { Terminal } from '@xterm/xterm';
import { trackOtherKeys } from '../../../contract/emulation.ts';
import type { Settings } from '../../../contract/settings.ts';
import { presetOf } from '../../commands/bindings.ts';
import { chordOf, isSilent } from '../../commands/chords.ts';
import { terminalCommandOf } from '../../commands/terminal-keys.ts';
import { commitCompositionsAtOnce } from './internals.ts';

/** On these the browser pastes by itself, and needs no permission to. */
const BROWSER_PASTE =
  presetOf('auto', navigator.userAgent) === 'macos' ? /^Meta\+V$/ : /^(Ctrl\+(Shift\+)?V|Shift\+Insert)$/;

/** xterm.js would scroll on these, whatever they are bound to. */
const PAGE_KEYS: Record<string, string> = { 'Shift+PageUp': '\x1b[5;2~', 'Shift+PageDown': '\x1b[6;2~' };

type Verbs = Record<'paste' | 'find', () => void> & {
  settings: () => Settings;
  copy: (text: string) => void;
  /** Undefined while the program runs. */
  restarter: () => (() => void) | undefined;
};

export function takeOwnKeys(xterm: Terminal, { settings, copy, paste, find, restarter }: Verbs) {
  function copyAndDeselect() {
    copy(xterm.getSelection());
    xterm.clearSelection();
  }

  /** Undefined if the chord is the program's just now. */
  function workFor(chord: string) {
    const { keyPreset, keyBindings } = settings();
    const command = terminalCommandOf(chord, presetOf(keyPreset, navigator.userAgent), keyBindings);
    const scroll = (pages: number) =>
      xterm.buffer.active.type === 'normal' ? () => xterm.scrollPages(pages) : undefined;
    switch (command) {
      case 'terminal.copy':
        if (!/^Ctrl\+[A-Z]$/.test(chord)) return () => xterm.hasSelection() && copy(xterm.getSelection());
        // With nothing selected, and so on the next press, Ctrl+C must interrupt.
        return xterm.hasSelection() ? copyAndDeselect : undefined;
      case 'terminal.paste':
        return paste;
      case 'terminal.find':
        return find;
      case 'terminal.page-up':
        return scroll(-1);
      case 'terminal.page-down':
        return scroll(1);
      case 'terminal.restart':
        return restarter();
      case undefined:
        return undefined;
    }
  }

  xterm.attachCustomKeyEventHandler((event) => {
    if (event.isComposing) return false;
    const chord = chordOf(event) ?? '';
    if (!isSilent(chord)) return true;
    const pageKey = PAGE_KEYS[chord];
    const work = workFor(chord) ?? (pageKey ? () => xterm.input(pageKey) : undefined);
    if (work === paste && BROWSER_PASTE.test(chord)) return false;
    if (work || BROWSER_PASTE.test(chord)) event.preventDefault();
    if (event.type === 'keydown') work?.();
    return !work;
  });
}

/** xterm.js speaks the kitty protocol. Where it sends a bare Enter instead, the program may want modifyOtherKeys. */
export function onInput(xterm: Terminal, send: (input: string | Uint8Array) => void) {
  commitCompositionsAtOnce(xterm);
  const otherKeys = trackOtherKeys(xterm);
  let modifiedEnter: string | undefined;

  xterm.onKey(({ key, domEvent: { code, shiftKey, altKey, ctrlKey, metaKey } }) => {
    const held = Number(shiftKey) + 2 * Number(altKey) + 4 * Number(ctrlKey) + 8 * Number(metaKey);
    if (held > 0 && otherKeys() > 0 && code.endsWith('Enter') && key.endsWith('\r'))
      modifiedEnter = `\x1b[27;${held + 1};13~`;
  });
  xterm.onData((text) => {
    send(modifiedEnter ?? text);
    modifiedEnter = undefined;
  });
  xterm.onBinary((text) => send(Uint8Array.from(text, (character) => character.charCodeAt(0))));
}
