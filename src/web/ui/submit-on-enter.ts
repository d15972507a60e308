import type { KeyboardEvent } from 'react';
import { isForInputMethod } from './input-method.ts';

/** Enter submits a text area's form, Shift+Enter adds a line, and an input method keeps its own Enter. */
export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  if (event.key !== 'Enter' || event.shiftKey || isForInputMethod(event.nativeEvent)) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
