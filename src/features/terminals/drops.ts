/** Files that the person drops on a terminal or pastes into it. They lie under files/, where agents may read. */
import { appendFile, mkdir, mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { SkerryError } from '../../contract/errors.ts';
import { MAX_DROPPED_BYTES } from '../../contract/limits.ts';
import type { Fields } from '../../contract/registry.ts';
import { shellQuote } from '../../contract/shell-quote.ts';
import type { Home } from '../../platform/home.ts';

/** Within a file name's 255 bytes, at four for each. The end is kept, since it tells the type. */
const MAX_NAME_CHARS = 60;

const folderOf = (home: Home, id: string) => join(home.files, 'drops', id);

function safeName(name: string) {
  const letters = basename(name.replaceAll('\\', '/')).match(/[^]/gu) ?? [];
  const kept = letters.slice(-MAX_NAME_CHARS).join('');
  return kept.replaceAll(/[^\p{L}\p{M}\p{N}._-]+/gu, '_').replace(/^[.-]+/, '') || 'file';
}

async function filesIn(folder: string) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

export async function storeDrop(home: Home, { id, name, data, appendTo }: Fields<'terminal.drop'>) {
  const folder = folderOf(home, id);
  await mkdir(folder, { recursive: true });
  const files = await filesIn(folder);
  if (appendTo !== undefined && !files.includes(appendTo))
    throw new SkerryError('NOT_FOUND', `${appendTo} was not dropped on ${id}. Send the first part without appendTo.`);

  const bytes = Buffer.from(data, 'base64');
  const sizes = await Promise.all(files.map(async (file) => (await stat(file)).size));
  if (sizes.reduce((sum, size) => sum + size, bytes.length) > MAX_DROPPED_BYTES) {
    if (appendTo !== undefined) await rm(dirname(appendTo), { recursive: true });
    throw new SkerryError(
      'TOO_LARGE',
      `A terminal keeps at most ${MAX_DROPPED_BYTES / 2 ** 20} MiB of dropped files. Type the file's own path, or empty ${folder}.`,
    );
  }
  // A folder for each lets two files have one name.
  const path = appendTo ?? join(await mkdtemp(`${folder}/`), safeName(name));
  await appendFile(path, bytes);
  return { path, quoted: shellQuote(path) };
}

export const removeDrops = (home: Home, id: string) => rm(folderOf(home, id), { recursive: true, force: true });
