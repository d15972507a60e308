/** Project folders: the ones that agents were launched in, and completion for picking another. */
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Profile } from '../../contract/caller.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { expandTilde } from '../../platform/folders.ts';

const MAX_RECENT = 50;
const MAX_COMPLETIONS = 50;

type Recent = { path: string; profile: Profile };

async function complete(prefix: string) {
  const typed = prefix === '~' ? '~/' : prefix;
  const parent = typed.slice(0, typed.lastIndexOf('/') + 1);
  const start = typed.slice(parent.length).toLowerCase();
  const folder = expandTilde(parent);
  if (!folder.startsWith('/')) return [];

  // Half-typed paths are usual here, so one that cannot be read simply has no completions.
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const paths = [];
  for (const entry of entries.toSorted((a, b) => a.name.localeCompare(b.name))) {
    if (!entry.name.toLowerCase().startsWith(start) || (entry.name.startsWith('.') && !start)) continue;
    const target = entry.isSymbolicLink() ? await stat(join(folder, entry.name)).catch(() => undefined) : entry;
    if (target?.isDirectory() && paths.push(parent + entry.name) === MAX_COMPLETIONS) break;
  }
  return paths;
}

export function startFolders({ db }: Kernel) {
  const handlers: Handlers<'folder'> = {
    'folder.recent': () => ({
      folders: db.all<Recent>('SELECT path, profile FROM folders ORDER BY usedAt DESC LIMIT ?', MAX_RECENT),
    }),
    'folder.complete': async ({ prefix }) => ({ paths: await complete(prefix) }),
  };

  return {
    handlers,
    remember: (recent: Recent) => db.put('folders', { ...recent, usedAt: Date.now() }),
    lastProfile: (path: string) => db.get<Recent>('SELECT profile FROM folders WHERE path = ?', path)?.profile,
  };
}

export type Folders = ReturnType<typeof startFolders>;
