/** What the soak does to Skerry. Only its own processes exist in its namespace. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { allProcesses, commandOf, signalAll } from '../../src/platform/processes.ts';
import { run } from '../harness/skerry.ts';

const FULL_MS = 4000;

const PROGRAMS = {
  daemon: /daemon\.cjs$/,
  keeper: /keeper\.cjs( successor)?$/,
  'desktop worker': /desktop\.cjs worker/,
  'desktop session': /desktop\.cjs session/,
  'X server': /^Xvnc/,
  browser: /chromium(?!.*--type=).*--remote-debugging-pipe/,
  'page renderer': /chromium.*--type=renderer/,
};

export const pidsOf = (name: keyof typeof PROGRAMS) =>
  allProcesses().flatMap(({ pid }) => (PROGRAMS[name].test(commandOf(pid).replaceAll('\0', ' ').trim()) ? pid : []));

export function createFaults({ home }, sockets) {
  const kills = Object.keys(PROGRAMS).map((name) => [
    `kill the ${name}`,
    () => signalAll(pidsOf(name).slice(0, 1), 'SIGKILL'),
  ]);
  return {
    ...Object.fromEntries(kills),
    'drop the sockets': () =>
      Object.values(sockets.sockets)
        .flat()
        .forEach((socket) => socket.destroy()),
    async 'fill the disk'() {
      await run(['dd', 'if=/dev/zero', `of=${join(home, 'filler')}`, 'bs=1M']);
      await sleep(FULL_MS);
      rmSync(join(home, 'filler'));
    },
  };
}
