import { useEffect, useRef } from 'react';
import type { useTranscript } from './use-transcript.ts';

/** Each new object is sought once. */
export type Sought = { entryId: string };

/** A ref for a conversation, which loads earlier pages until it has the entry, and then scrolls to it and marks it. */
export function useSought(sought: Sought | undefined, { entries, loadEarlier }: ReturnType<typeof useTranscript>) {
  const log = useRef<HTMLDivElement>(null);
  const tried = useRef<{ sought?: Sought; among?: unknown; isFound?: boolean }>({});

  useEffect(() => {
    const last = tried.current;
    if (!sought || !log.current || (last.sought === sought && (last.isFound || last.among === entries))) return;
    const row = log.current.querySelector<HTMLElement>(`[data-entries~="${CSS.escape(sought.entryId)}"]`);
    tried.current = { sought, among: entries, isFound: Boolean(row) };
    if (!row) return void loadEarlier?.();
    if (row instanceof HTMLDetailsElement) row.open = true;
    // `scrollIntoView` would also move the canvas.
    log.current.scrollTop = row.offsetTop - log.current.clientHeight / 3;
    const marked = { outline: '2px solid var(--accent)', outlineOffset: '4px' };
    row.animate([marked, marked], 2500);
  });

  return log;
}
