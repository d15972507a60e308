/** A copy that holds nothing else. A slice keeps its whole source, and a text built bit by bit keeps all those bits. */
export const flat = (text: string) => Buffer.from(text).toString();
