/** The keys that a terminal keeps for itself, and the one encoding that xterm.js lacks. */
import type { Terminal } from '@xterm/xterm';
import { trackOtherKeys } from '../../../contract/emulation.ts';
import { chordOf, type Preset } from '../../commands/chords.ts';
import { commitCompositionsAtOnce } from './internals.ts';

type Verb = 'copy' | 'copySelected' | 'paste' | 'find';

const PC: Record<string, Verb> = {
  'Ctrl+Shift+C': 'copy',
  'Ctrl+Insert': 'copy',
  'Ctrl+Shift+V': 'paste',
  'Shift+Insert': 'paste',
  'Ctrl+Shift+F': 'find',
};

const VERBS: Record<Preset, Record<string, Verb>> = {
  macos: { 'Meta+C': 'copy', 'Meta+V': 'paste', 'Meta+F': 'find' },
  linux: PC,
  windows: { ...PC, 'Ctrl+C': 'copySelected', 'Ctrl+V': 'paste' },
};

type Verbs = { preset: () => Preset; copy: (text: string) => void; find: () => void };

export function takeOwnKeys(xterm: Terminal, { preset, copy, find }: Verbs) {
  xterm.attachCustomKeyEventHandler((event) => {
    if (event.isComposing) return false;
    const verb = VERBS[preset()][chordOf(event) ?? ''];
    if (!verb || (verb === 'copySelected' && !xterm.hasSelection())) return true;
    // The browser itself pastes, since it needs no permission to.
    if (verb === 'paste' || event.type !== 'keydown') return false;
    event.preventDefault();
    if (verb === 'find') find();
    else if (xterm.hasSelection()) copy(xterm.getSelection());
    // The next Ctrl+C must interrupt.
    if (verb === 'copySelected') xterm.clearSelection();
    return false;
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
