/** The kernel: the mechanisms that every feature is built from, and that know no feature. */
import type { Home } from '../platform/home.ts';
import type { Log } from '../platform/log.ts';
import { createCallers } from './callers.ts';
import { openDatabase } from './database.ts';
import { createEvents } from './events.ts';
import { createJournal } from './journal.ts';
import type { KeeperLink } from './keeper-link.ts';

export function createKernel(home: Home, keeper: KeeperLink, log: Log) {
  const db = openDatabase(home);
  return {
    home,
    keeper,
    log,
    db,
    url: `http://127.0.0.1:${keeper.port}`,
    events: createEvents(db),
    callers: createCallers(db),
    journal: createJournal(db),
  };
}

export type Kernel = ReturnType<typeof createKernel>;
