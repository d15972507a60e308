/** No CLI reports its input box, so the person's draft is inferred from their keys. When in doubt, there is one. */

/** `length` is Infinity once a key has made it unknown. `submitted` waits for the CLI to confirm the Enter. */
export type Draft = { length: number; isCommand: boolean; submitted: boolean } | undefined;

export const UNKNOWN_DRAFT: Draft = { length: Infinity, isCommand: false, submitted: false };

/** A bracketed paste, a key's escape sequence, or one character. */
const KEY = /\x1b\[200~[^]*?(?:\x1b\[201~|$)|\x1b\[[\d;:]*[@-~]|\x1bO.|\x1b[^\x1b]|[^]/gu;

/** Each as a plain byte, and as the kitty keyboard protocol sends it. */
const ENTER = /^(?:\r|\x1b\[13u)$/;
const BACKSPACE = /^(?:[\x7f\b]|\x1b\[127u)$/;
const CLEAR = /^(?:\x03|\x1b\[99;5u)$/;

/** Keys that put nothing into an empty box: Esc, Tab, Shift+Tab, left, right, paging, and Ctrl with L, O, T or U. */
const INERT = /^(?:[\x1b\t\x0c\x0f\x14\x15]|\x1b\[(?:27u|9;2u|[CDZ]|[56]~|(?:108|111|116|117);5u)|\x1bO[CD])$/;

function afterKey(draft: Draft, key: string): Draft {
  if (CLEAR.test(key)) return undefined;
  // The CLI runs a slash or shell command by itself, with no prompt to confirm it.
  if (ENTER.test(key)) return draft && !draft.isCommand ? { ...draft, length: Infinity, submitted: true } : undefined;
  if (BACKSPACE.test(key)) return draft && draft.length > 1 ? { ...draft, length: draft.length - 1 } : undefined;
  if (INERT.test(key)) return draft && { ...draft, length: Infinity };
  const length = /^\P{Cc}$/u.test(key) ? (draft?.length ?? 0) + 1 : Infinity;
  return { length, isCommand: draft ? draft.isCommand : key === '/' || key === '!', submitted: false };
}

export function afterTyping(draft: Draft, keys: string) {
  for (const [key] of keys.matchAll(KEY)) draft = afterKey(draft, key);
  return draft;
}

/** Whatever was typed after the Enter is a new draft. */
export const afterPrompt = (draft: Draft) => (draft?.submitted ? undefined : draft);
