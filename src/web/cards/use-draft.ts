import { useEffect, useRef, useState, type ChangeEvent } from 'react';
import type { Cue } from './cue.ts';

const SAVE_AFTER_MS = 300;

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
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const ref = useRef<Field>(null);

  useEffect(() => {
    if (!cue || cue.type === 'resized') return;
    ref.current?.focus({ preventScroll: true });
    if (cue.type === 'opened') ref.current?.select();
  }, [cue]);

  async function flush(text: string) {
    clearTimeout(timer.current);
    if (await save(text)) setDraft((latest) => (latest === text ? undefined : latest));
  }

  return {
    ref,
    value: draft ?? stored,
    onChange({ target: { value } }: ChangeEvent<Field>) {
      setDraft(value);
      clearTimeout(timer.current);
      timer.current = setTimeout(() => void save(value), SAVE_AFTER_MS);
    },
    onBlur: () => void (draft === undefined || flush(draft)),
  };
}
