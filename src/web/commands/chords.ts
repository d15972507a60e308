/** Chords as text, such as `Ctrl+Shift+K`: reading them from events and from the settings file, and showing them. */
import type { Settings } from '../../contract/settings.ts';

export type Preset = Exclude<Settings['keyPreset'], 'auto'>;

const MODIFIERS = ['Ctrl', 'Alt', 'Shift', 'Meta'] as const;

const NAMED_KEYS = 'Left Right Up Down Home End PageUp PageDown Enter Escape Space Tab Backspace Delete Insert Plus';

const SPELLINGS = new Map([
  ...[...MODIFIERS, ...NAMED_KEYS.split(' ')].map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries({
    control: 'Ctrl',
    option: 'Alt',
    cmd: 'Meta',
    command: 'Meta',
    super: 'Meta',
    win: 'Meta',
    esc: 'Escape',
  }),
]);

const SYMBOLS: Record<string, string> = { Left: '←', Right: '→', Up: '↑', Down: '↓', Escape: 'Esc', Plus: '+' };
const MAC_SYMBOLS: Record<string, string> = { ...SYMBOLS, Ctrl: '⌃', Alt: '⌥', Shift: '⇧', Meta: '⌘', Backspace: '⌫' };

const isModifier = (part: string) => MODIFIERS.some((modifier) => modifier === part);

/** In its one spelling, or undefined if it is not a chord. */
export function parseChord(text: string) {
  const parts = text.split('+').map((part) => {
    const word = part.toLowerCase().replace(/^arrow/, '');
    return SPELLINGS.get(word) ?? (/^(.|f\d\d?)$/u.test(word) ? word.toUpperCase() : '');
  });
  const [key, ...extra] = parts.filter((part) => !isModifier(part));
  return key && extra.length === 0
    ? [...MODIFIERS.filter((modifier) => parts.includes(modifier)), key].join('+')
    : undefined;
}

type Press = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'altKey' | 'shiftKey' | 'metaKey'>;

/** A key counts as what the layout prints on it. Digits, and keys that give no ASCII, count by their place. */
export function chordOf({ key, code, ctrlKey, altKey, shiftKey, metaKey }: Press) {
  const byPlace =
    /^Digit(\d)$/.exec(code)?.[1] ?? (/^[ -~]+$/.test(key) && key !== 'Dead' ? undefined : /^Key(\w)$/.exec(code)?.[1]);
  const held = MODIFIERS.filter((_, index) => [ctrlKey, altKey, shiftKey, metaKey][index]);
  return parseChord([...held, byPlace ?? { ' ': 'Space', '+': 'Plus' }[key] ?? key].join('+'));
}

export function chordLabel(chord: string, preset: Preset) {
  const symbols = preset === 'macos' ? MAC_SYMBOLS : SYMBOLS;
  return chord
    .split('+')
    .map((part) => symbols[part] ?? part)
    .join(preset === 'macos' ? '' : '+');
}

/** Whether it can be pressed without typing anything. */
export const isSilent = (chord: string) => /(Ctrl|Alt|Meta)\+|F\d+$|Shift\+Escape|Insert|Page/.test(chord);

/** Browsers never hand these to a page, or else the page needs them to be usable at all. */
export const isReserved = (chord: string) =>
  /^((Ctrl|Meta)\+(Shift\+)?[NTWQ]|Shift\+Meta\+[NTW]|(.+\+)?Tab|Enter)$/.test(chord);
