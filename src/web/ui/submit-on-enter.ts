import type { KeyboardEvent } from 'react';

/** What Safari gives as the code of the Enter that commits a syllable, after it has already ended the composition. */
const IME_KEY_CODE = 229;

/** Enter submits a text area's form, Shift+Enter adds a line, and an input method keeps its own Enter. */
export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  const { key, shiftKey, isComposing, keyCode } = event.nativeEvent;
  if (key !== 'Enter' || shiftKey || isComposing || keyCode === IME_KEY_CODE) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
