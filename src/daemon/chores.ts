/** What the daemon's program does in place of serving, when it is given arguments. A running daemon is not disturbed. */
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { KEEPER_PROTOCOL } from '../contract/keeper.ts';
import { releaseNames } from '../features/sandbox/index.ts';
import { openDatabase } from '../kernel/database.ts';
import { copyDatabase, openMigrated } from '../kernel/migrations.ts';
import type { Home } from '../platform/home.ts';
import { tryLock } from '../platform/libc.ts';

export const OTHER_KEEPER =
  'The running keeper is from a version that this one cannot work with. Run `skerry quit`, then `skerry start`.';

/** That this far has been reached shows that the program and its addons load. */
function check(home: Home, keeperProtocol = String(KEEPER_PROTOCOL)) {
  if (keeperProtocol !== String(KEEPER_PROTOCOL)) throw new Error(OTHER_KEEPER);
  const folder = mkdtempSync(join(home.scratch, 'check-'));
  try {
    const database = join(folder, 'skerry.db');
    copyDatabase(home, database);
    openMigrated({ database }).close();
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** After a quit. The daemon ends before the sandboxes do, so it cannot take away what they held in their projects. */
function tidy(home: Home) {
  if (!tryLock(home.keeperLock)) return;
  const db = openDatabase(home);
  releaseNames(db);
  db.close();
}

export function runChore(home: Home, [name, given]: string[]) {
  if (name === 'check') check(home, given);
  else if (name === 'copy' && given) copyDatabase(home, given);
  else if (name === 'tidy') tidy(home);
  else throw new Error('Run `skerry start` to start the daemon.');
}
