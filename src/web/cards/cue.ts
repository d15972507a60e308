import { useEffect, useRef } from 'react';
import type { TerminalHandle } from './terminal/terminal-view.tsx';

/** What the person just did to a card in this view. Each new object is acted on once. */
export type Cue =
  | { type: 'opened' | 'visited' | 'resized' }
  /** A search led to a line of its terminal, or to an entry of its conversation. */
  | { type: 'line'; line: string }
  | { type: 'entry'; entryId: string };

export type CardProps = { id: string; cue?: Cue };

/** A ref for a card's terminal, which follows the card's cues. */
export function useCuedTerminal(cue?: Cue) {
  const terminal = useRef<TerminalHandle>(null);

  useEffect(() => {
    if (!cue) return;
    if (cue.type === 'opened' || cue.type === 'resized') terminal.current?.claim();
    if (cue.type !== 'resized') terminal.current?.focus();
    if (cue.type === 'line') terminal.current?.find?.(cue.line);
  }, [cue]);

  return terminal;
}
