/** Project folders: the ones that the person opened or launched agents in, and completion for picking another. */
import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Caller, Profile } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { expandTilde, isWithin, resolveFolder } from '../../platform/folders.ts';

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

export function startFolders({ db, events, home }: Kernel) {
  const projects = () => db.all<Recent>('SELECT path FROM folders ORDER BY path').map(({ path }) => path);
  const lastProfile = (path: string) => db.get<Recent>('SELECT profile FROM folders WHERE path = ?', path)?.profile;
  const publish = (by?: Caller) =>
    events.record({ type: 'projects.changed', projects: projects() }, by, () => undefined);

  function remember(recent: Recent, by?: Caller) {
    db.transaction(() => {
      const isNew = !lastProfile(recent.path);
      db.put('folders', { ...recent, usedAt: Date.now() });
      if (isNew) publish(by);
    });
  }

  // A terminal that the person opens in a folder of its own opens that project. An agent's worktree is none.
  events.derive((change) => {
    if (change.type !== 'terminal.changed' || change.by !== 'person' || change.terminal.owner !== 'person') return;
    const { cwd: path } = change.terminal;
    if (!lastProfile(path) && !isWithin(resolveFolder(homedir()), path) && !isWithin(path, resolveFolder(home.files)))
      remember({ path, profile: 'ask' });
  });

  const handlers: Handlers<'folder'> = {
    'folder.open'({ path: given }, { caller }) {
      const path = resolveFolder(given);
      remember({ path, profile: lastProfile(path) ?? 'ask' }, caller);
    },
    'folder.close'({ path }, { caller }) {
      db.transaction(() => {
        if (db.run('DELETE FROM folders WHERE path = ?', resolve(expandTilde(path))).changes === 0)
          throw new SkerryError('NOT_FOUND', `${path} is not an open project. \`skerry folder list\` lists them.`);
        publish(caller);
      });
    },
    'folder.list': () => ({
      folders: db.all<Recent>('SELECT path, profile FROM folders ORDER BY usedAt DESC'),
    }),
    'folder.complete': async ({ prefix }) => ({ paths: await complete(prefix) }),
  };

  return { handlers, projects, remember, lastProfile };
}

export type Folders = ReturnType<typeof startFolders>;
