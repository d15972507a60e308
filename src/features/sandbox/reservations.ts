/**
 * A name can be locked only if it exists, so a missing one is held by an empty folder, which git ignores. Removing
 * that would unlock it in every sandbox, so it stays until the last one around it has ended.
 */
import { appendFileSync, mkdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Terminal } from '../../contract/terminal.ts';
import type { Database } from '../../kernel/database.ts';
import { isWithin } from '../../platform/folders.ts';
import { entryAt, real } from './access.ts';

type Reservation = { path: string; exclude?: string };

/** Git and OpenCode fail on folders of these names, so each is held by a file that changes nothing. The last ignores itself. */
const NEUTRAL_FILES: Record<string, string> = {
  commondir: './',
  'config.worktree': '',
  'opencode.json': '',
  'opencode.jsonc': '',
  '.gitignore': '/.gitignore\n',
};

const exclusionOf = (path: string) => `\n# Held by a running Skerry sandbox\n/${basename(path)}\n`;

const isPlainFile = (path?: string): path is string =>
  path !== undefined && real([path])[0] === path && entryAt(path)?.isFile() === true;

function release({ path, exclude }: Reservation) {
  if (isPlainFile(exclude))
    writeFileSync(exclude, readFileSync(exclude, 'latin1').replace(exclusionOf(path), ''), 'latin1');
  if (isPlainFile(path) && entryAt(path)?.size === NEUTRAL_FILES[basename(path)]?.length) rmSync(path);
  else rmdirSync(path);
}

export function createReservations(db: Database) {
  /** By terminal: the sandboxes that are planned, and not yet recorded as running. */
  const starting = new Map<string, string>();

  function reserve(path: string, git?: string) {
    const content = NEUTRAL_FILES[basename(path)];
    const exclude = content !== undefined && git ? join(git, 'info/exclude') : undefined;
    db.put('reservations', { path, exclude });
    if (content === undefined) mkdirSync(path);
    else writeFileSync(path, content, { flag: 'wx' });
    if (isPlainFile(exclude)) appendFileSync(exclude, exclusionOf(path));
  }

  function sweep(terminals: Terminal[]) {
    const running = terminals.flatMap(({ status, sandbox }) => (status === 'running' && sandbox) || []);
    for (const reservation of db.all<Reservation>('SELECT * FROM reservations ORDER BY path DESC')) {
      if ([...running, ...starting.values()].some((project) => isWithin(reservation.path, project))) continue;
      try {
        release(reservation);
      } catch {
        // The person has removed it, or put something in it.
      }
      db.run('DELETE FROM reservations WHERE path = ?', reservation.path);
    }
  }

  return { starting, reserve, sweep };
}
