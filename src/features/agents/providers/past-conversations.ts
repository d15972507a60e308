import { open, readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Conversation } from '../../../contract/provider.ts';
import { linesForward, rowOf } from '../jsonl.ts';
import type { Provider } from '../provider.ts';

/** The first prompt is near the top, behind some bookkeeping. */
const MAX_HEAD_BYTES = 1024 * 1024;
const MAX_TITLE_CHARS = 120;

type ReadRow = NonNullable<Provider['readRow']>;

async function firstPrompt(path: string, size: number, readRow: ReadRow) {
  const file = await open(path);
  try {
    for await (const line of linesForward(file, 0, Math.min(size, MAX_HEAD_BYTES))) {
      const prompt = readRow(rowOf(line)).find(({ type, text }) => type === 'user' && !text.startsWith('/'));
      if (prompt) return prompt.text.slice(0, MAX_TITLE_CHARS).replaceAll(/\s+/g, ' ').toWellFormed();
    }
    return undefined;
  } finally {
    await file.close();
  }
}

type Layout = {
  /** The conversation's id, or nothing for a file that is to be left out. */
  idOf?: (path: string) => string | undefined | Promise<string | undefined>;
  recursive?: boolean;
};

/** The newest conversations in a folder of JSONL files, each titled by its first prompt. What cannot be read is left out. */
export async function conversationsIn(
  folder: string,
  readRow: ReadRow,
  limit: number,
  { idOf = (path) => basename(path, '.jsonl'), recursive }: Layout = {},
) {
  const paths = (await readdir(folder, { recursive }).catch(() => []))
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name));
  const files = await Promise.all(
    paths.map((path) =>
      stat(path).then(
        ({ size, mtimeMs }) => [{ path, size, updatedAt: Math.round(mtimeMs) }],
        () => [],
      ),
    ),
  );

  const found: Conversation[] = [];
  for (const { path, size, updatedAt } of files.flat().toSorted((a, b) => b.updatedAt - a.updatedAt)) {
    const id = await idOf(path);
    const title = id && (await firstPrompt(path, size, readRow).catch(() => undefined));
    if (id && title && found.push({ id, title, updatedAt }) === limit) break;
  }
  return found;
}
