import { useEffect, useRef, useState, type ChangeEvent } from 'react';
import type { Cue } from './cue.ts';

/** Text is saved at a pause in the typing, and after the longer time even without one. */
const SAVE_AFTER_MS = { pause: 300, most: 1000 };

/**
 * The props of a field whose text the daemon stores. What the person types stands until they have left the field and
 * it has been saved, which `save` says by resolving to something.
 */
export function useDraft<Field extends HTMLInputElement | HTMLTextAreaElement>(
  stored: string,
  save: (text: string) => Promise<unknown>,
  cue?: Cue,
) {
  const [draft, setDraft] = useState<string>();
  const unsaved = useRef<{ since: number; cancel: () => void }>(undefined);
  const ref = useRef<Field>(null);

  useEffect(() => {
    if (!cue || cue.type === 'resized') return;
    ref.current?.focus({ preventScroll: true });
    if (cue.type === 'opened') ref.current?.select();
  }, [cue]);

  function saveNow(text: string) {
    unsaved.current?.cancel();
    unsaved.current = undefined;
    return save(text);
  }

  /** The save outlives the field, whose card may leave the view first, and comes early if the page is going. */
  function saveSoon(text: string) {
    const now = performance.now();
    const since = unsaved.current?.since ?? now;
    const run = () => void saveNow(text);
    unsaved.current?.cancel();
    const timer = setTimeout(run, Math.min(SAVE_AFTER_MS.pause, since + SAVE_AFTER_MS.most - now));
    addEventListener('pagehide', run);
    unsaved.current = {
      since,
      cancel() {
        clearTimeout(timer);
        removeEventListener('pagehide', run);
      },
    };
  }

  async function flush(text: string) {
    if (await saveNow(text)) setDraft((latest) => (latest === text ? undefined : latest));
  }

  return {
    ref,
    value: draft ?? stored,
    onChange({ target: { value } }: ChangeEvent<Field>) {
      setDraft(value);
      saveSoon(value);
    },
    onBlur() {
      if (draft !== undefined) void flush(draft);
    },
  };
}
