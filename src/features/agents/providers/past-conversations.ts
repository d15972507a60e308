import { open, readdir, stat, type FileHandle } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Conversation } from '../../../contract/provider.ts';
import { linesForward, rowOf } from '../jsonl.ts';
import type { Provider } from '../provider.ts';

/** A conversation's header and first prompt are near the top, among some bookkeeping. */
const MAX_HEAD_BYTES = 1024 * 1024;
const MAX_TITLE_CHARS = 120;

type ReadRow = NonNullable<Provider['readRow']>;

/** The first thing that `pick` finds among a file's early rows. Nothing if it cannot be read. */
export async function firstIn<Found>(path: string, pick: (row: unknown) => Found | undefined) {
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    for await (const line of linesForward(file, 0, Math.min((await file.stat()).size, MAX_HEAD_BYTES))) {
      const found = pick(rowOf(line));
      if (found !== undefined) return found;
    }
    return undefined;
  } catch {
    return undefined;
  } finally {
    await file?.close();
  }
}

async function titleOf(path: string, readRow: ReadRow) {
  const prompt = await firstIn(path, (row) =>
    readRow(row).find(({ type, text }) => type === 'user' && !text.startsWith('/')),
  );
  return prompt?.text.slice(0, MAX_TITLE_CHARS).replaceAll(/\s+/g, ' ').toWellFormed();
}

export const namesIn = (folder: string, recursive?: boolean) => readdir(folder, { recursive }).catch(() => []);

/** How Claude Code and Qwen Code name a project's folder. */
export const slugOf = (cwd: string) => cwd.replaceAll(/[^a-zA-Z\d]/g, '-');

type Layout = {
  /** The conversation's id, or nothing for a file that is to be left out. */
  idOf?: (path: string) => string | undefined | Promise<string | undefined>;
  recursive?: boolean;
};

/** The newest conversations in some folders of JSONL files, each titled by its first prompt. What cannot be read is left out. */
export async function conversationsIn(
  folders: string[],
  readRow: ReadRow,
  limit: number,
  { idOf = (path) => basename(path, '.jsonl'), recursive }: Layout = {},
) {
  const listings = await Promise.all(
    folders.map(async (folder) => (await namesIn(folder, recursive)).map((name) => join(folder, name))),
  );
  const paths = listings.flat().filter((path) => path.endsWith('.jsonl'));
  const files = await Promise.all(
    paths.map((path) =>
      stat(path).then(
        ({ mtimeMs }) => [{ path, updatedAt: Math.round(mtimeMs) }],
        () => [],
      ),
    ),
  );

  const found: Conversation[] = [];
  for (const { path, updatedAt } of files.flat().toSorted((a, b) => b.updatedAt - a.updatedAt)) {
    const id = await idOf(path);
    const title = id && (await titleOf(path, readRow));
    if (id && title) found.push({ id, title, updatedAt });
    if (found.length === limit) break;
  }
  return found;
}
