/** Running Skerry as a user who is not root, also when the tests are. */
import { execFileSync } from 'node:child_process';
import { signalAll } from '../../src/platform/processes.ts';
import type { Skerry } from './skerry.ts';

const NOBODY = '65534';

/** Hands the folders over to that user, and returns what goes before a command to run it as them. */
export function leaveRoot(...folders: string[]) {
  if (process.getuid() !== 0) return [];
  execFileSync('chown', ['-hR', `${NOBODY}:${NOBODY}`, ...folders]);
  return ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'];
}

/** The socket takes only its own user. */
export function throughCli(skerry: Skerry): Skerry {
  const call = (name: string, input) => skerry.json(...name.split('.'), '--input', JSON.stringify(input));
  return {
    ...skerry,
    call,
    read: async (id) => (await call('terminal.read', { id })).text,
    crash: async () => signalAll([skerry.session().pid], 'SIGKILL'),
  };
}
