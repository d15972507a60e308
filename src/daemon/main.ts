/** The daemon: all decisions and stored state. The keeper starts it, with the wire and both listening sockets. */
import { existsSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { isDiskFull, messageOf, SkerryError } from '../contract/errors.ts';
import { DAEMON_FD, EXIT_DISK_FULL, EXIT_REFUSED, SUCCESSOR } from '../contract/keeper.ts';
import { linkKeeper } from '../kernel/keeper-link.ts';
import { homeAt } from '../platform/home.ts';
import { spawnKeeper } from '../platform/keeper-start.ts';
import { openLog } from '../platform/log.ts';
import { createMasker } from '../platform/masking.ts';
import { keepMemoryLow } from '../platform/memory.ts';
import { runChore } from './chores.ts';
import { runDaemon } from './daemon.ts';

/** Whoever is ending all our processes one by one gets to finish, without a new one appearing. */
const SUCCESSION_DELAY_MS = 300;

const home = homeAt();
const masker = createMasker();
masker.learn(process.env);
const log = openLog(join(home.logs, 'daemon.log'), masker);

/** The terminals died with it. A new keeper starts a new daemon, which records that. */
function onKeeperLost() {
  log.error('The keeper is gone; starting another');
  setTimeout(() => {
    if (existsSync(home.private)) spawnKeeper(home, SUCCESSOR);
    process.exit(1);
  }, SUCCESSION_DELAY_MS);
}

async function serve() {
  process.on('unhandledRejection', (error) => log.error('A background task failed', error));
  process.on('uncaughtException', (error) => {
    log.error('The daemon crashed', error);
    process.exit(1);
  });
  void keepMemoryLow();

  const keeper = await linkKeeper(new Socket({ fd: DAEMON_FD.wire }), onKeeperLost);
  try {
    await runDaemon(home, keeper, log, masker);
  } catch (error) {
    log.error('The daemon could not start', error);
    await keeper.request('refuse', { reason: messageOf(error) });
    if (isDiskFull(error)) process.exit(EXIT_DISK_FULL);
    process.exit(error instanceof SkerryError ? EXIT_REFUSED : 1);
  }
}

function chore(args: string[]) {
  try {
    runChore(home, args);
  } catch (error) {
    process.stderr.write(messageOf(error));
    process.exitCode = 1;
  }
}

process.umask(0o077);
if (process.argv.length > 2) chore(process.argv.slice(2));
else void serve();
