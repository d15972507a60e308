/** Which chords run which command: the preset's, with the person's own over them. */
import type { Settings } from '../../contract/settings.ts';
import { isReserved, isSilent, parseChord, type Preset } from './chords.ts';

export type Bindable = {
  id: string;
  name: string;
  /** Chords, separated by spaces. `Mod` is ⌘ on macOS and Ctrl elsewhere. */
  keys?: string | Record<Preset, string>;
  /** Its first chord is taken even from a terminal or a text field. */
  everywhere?: true;
  /** It works only in a terminal. */
  inTerminal?: true;
};

export function presetOf(chosen: Settings['keyPreset'], userAgent: string): Preset {
  if (chosen !== 'auto') return chosen;
  if (/Mac|iP(hone|ad)/.test(userAgent)) return 'macos';
  return userAgent.includes('Windows') ? 'windows' : 'linux';
}

/** The person's chords are bound first, so that a preset's gives way to them. */
export function bind<Command extends Bindable>(commands: Command[], preset: Preset, own: Record<string, string>) {
  const bound = new Map<string, { command: Command; everywhere: boolean }>();
  const chords = new Map<string, string[]>();
  const problems = Object.keys(own)
    .filter((id) => !commands.some((command) => command.id === id))
    .map((id) => `keyBindings names "${id}", which is not a command.`);

  function faultOf({ inTerminal }: Bindable, chord?: string) {
    if (!chord) return 'it is not a chord, such as Ctrl+Shift+K';
    if (isReserved(chord)) return 'the browser needs it';
    if (inTerminal && !isSilent(chord)) return 'a terminal needs it for typing';
    return bound.has(chord) ? `it runs “${bound.get(chord)?.command.name}”` : undefined;
  }

  for (const command of commands.toSorted((a, b) => Number(b.id in own) - Number(a.id in own))) {
    const { id, name, keys = '' } = command;
    const text = own[id] ?? (typeof keys === 'string' ? keys : keys[preset]);
    const written = text.replaceAll(/\s*\+\s*/g, '+').match(/\S+/g) ?? [];
    chords.set(id, []);
    for (const [index, each] of written.entries()) {
      const chord = parseChord(each.replace(/^mod(?=\+)/i, preset === 'macos' ? 'Meta' : 'Ctrl'));
      const fault = faultOf(command, chord);
      if (fault || !chord) {
        problems.push(`“${name}” cannot have ${each}: ${fault}.`);
      } else {
        bound.set(chord, { command, everywhere: index === 0 && Boolean(command.everywhere) && isSilent(chord) });
        chords.get(id)?.push(chord);
      }
    }
  }

  return { preset, bound, problems, chordsOf: (id: string) => chords.get(id) ?? [] };
}
