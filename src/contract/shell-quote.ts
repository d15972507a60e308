/** One word for a POSIX shell, whatever it holds. */
export const shellQuote = (word: string) => `'${word.replaceAll("'", String.raw`'\''`)}'`;
