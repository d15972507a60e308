/** Controls, and the characters that reorder or hide text. Line breaks, tabs and emoji joiners are left alone. */
const HIDDEN = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]/g;

/** Spells out what could make text look other than it is, or drive the terminal that prints it. */
export function visible(text: string) {
  return text.replace(HIDDEN, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);
}
