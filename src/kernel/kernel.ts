/** The kernel: the mechanisms that every feature is built from, and that know no feature. */
import type { Home } from '../platform/home.ts';
import type { Log } from '../platform/log.ts';
import type { Masker } from '../platform/masking.ts';
import { createActivity } from './activity.ts';
import { createCallers } from './callers.ts';
import { createControl } from './control.ts';
import { openDatabase } from './database.ts';
import { createDisclosure } from './disclosure.ts';
import { createEvents } from './events.ts';
import { createJournal } from './journal.ts';
import type { KeeperLink } from './keeper-link.ts';
import { createLeases } from './leases.ts';
import { createScreens } from './screens.ts';
import { createSearchIndex } from './search-index.ts';

export function createKernel(home: Home, keeper: KeeperLink, log: Log, masker: Masker) {
  const db = openDatabase(home);
  const events = createEvents(db, log);
  return {
    home,
    keeper,
    log,
    db,
    url: `http://127.0.0.1:${keeper.port}`,
    events,
    masker,
    ...createDisclosure(masker),
    control: createControl(db, events),
    leases: createLeases({ db, events, log }),
    screens: createScreens(),
    activity: createActivity(db, home.activityKey, masker.mask),
    callers: createCallers(db),
    journal: createJournal(db, log),
    searchIndex: createSearchIndex(db, log),
  };
}

export type Kernel = ReturnType<typeof createKernel>;
