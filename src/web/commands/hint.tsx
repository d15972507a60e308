import { useSyncExternalStore } from 'react';
import { useWorkspace } from '../session/session.ts';
import { Shortcut, useBindings } from './shortcuts.tsx';

const IN_TERMINAL = { 'go.out': 'Step out', 'terminal.find': 'Find' };
const ON_CANVAS = { 'zoom.all': 'Show all', 'open.keys': 'All keys' };

function onFocusChange(listener: () => void) {
  const ended = new AbortController();
  for (const type of ['focusin', 'focusout']) addEventListener(type, listener, { signal: ended.signal });
  return () => ended.abort();
}

/** The keys that help most where the keyboard now is, as they are bound. */
export function ShortcutHint() {
  const bindings = useBindings();
  const isShown = useWorkspace(({ settings }) => settings.shortcutHint);
  const inTerminal = useSyncExternalStore(onFocusChange, () => Boolean(document.activeElement?.closest('.xterm')));
  const hints = Object.entries(inTerminal ? IN_TERMINAL : ON_CANVAS).filter(([id]) => bindings.chordsOf(id).length > 0);
  if (!isShown || hints.length === 0) return null;
  return (
    <p className="shortcut-hint panel" aria-hidden>
      {hints.map(([id, words]) => (
        <span key={id}>
          {words} <Shortcut of={id} bindings={bindings} />
        </span>
      ))}
    </p>
  );
}
