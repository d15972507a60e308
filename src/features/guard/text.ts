/**
 * The guard works with text that is only partly known. These private characters stand for the parts that are not,
 * so that such text can be joined, split, and even parsed again like any other.
 */

/** Anything at all. */
export const UNKNOWN = '\uE000';

/** Anything at all, from the network. */
export const DOWNLOADED = '\uE001';

/** An unquoted `*`: every name. */
export const EVERY = '\uE002';

/** A part of one name: `?`, a bracket, or a name that a listing gives. */
export const SOME = '\uE003';

/** Between the elements of an array or of `$@`, which stay apart even in quotes. */
export const APART = '\uE004';

export const isOpen = (text: string) => text.includes(UNKNOWN) || text.includes(DOWNLOADED);
export const isExact = (text: string) => !/[\uE000-\uE003]/.test(text);

export const readable = (text: string) => text.replaceAll(/[\uE002\uE003]/g, '*').replaceAll(/[\uE000\uE001]/g, '…');
