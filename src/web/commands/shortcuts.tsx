import { useEffect, useMemo } from 'react';
import { useDesk } from '../canvas/desk.ts';
import { useWorkspace } from '../session/session.ts';
import { bind, presetOf } from './bindings.ts';
import { chordLabel, chordOf } from './chords.ts';
import { COMMANDS } from './table.ts';
import { TERMINAL_KEYS } from './terminal-keys.ts';

/** Where keys have a meaning of their own: any field, and all of a card but its frame and header. */
const OWN_KEYS = 'input, textarea, select, .request, [data-own-keys], .card > :not(header)';

export function useBindings() {
  const { keyPreset, keyBindings } = useWorkspace(({ settings }) => settings);
  return useMemo(
    () => bind([...COMMANDS, ...TERMINAL_KEYS], presetOf(keyPreset, navigator.userAgent), keyBindings),
    [keyPreset, keyBindings],
  );
}

export type Bindings = ReturnType<typeof useBindings>;

/** Hears each key before anything else does, so a terminal needs to know nothing of shortcuts. */
export function useShortcuts() {
  const desk = useDesk();
  const { bound } = useBindings();

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const { command: found, everywhere } = bound.get(chordOf(event) ?? '') ?? {};
      const command = COMMANDS.find((each) => each === found);
      if (!command || event.isComposing) return;
      if (command.id !== 'control.stop' && document.querySelector('.dialog, .popup')) return;
      if (!everywhere && (event.target as Element).closest(OWN_KEYS)) return;
      event.preventDefault();
      event.stopPropagation();
      // A key that is held down would open a terminal for each repeat.
      if (event.repeat && command.id.startsWith('new.')) return;
      if (command.when?.(desk) ?? true) command.run(desk);
    }
    addEventListener('keydown', onKeyDown, true);
    return () => removeEventListener('keydown', onKeyDown, true);
  }, [desk, bound]);
}

/** A command's first chord. */
export function Shortcut({ of, bindings }: { of: string; bindings: Bindings }) {
  const [chord] = bindings.chordsOf(of);
  return chord && <kbd aria-hidden>{chordLabel(chord, bindings.preset)}</kbd>;
}
