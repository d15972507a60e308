/** Keeping memory near what is in use, and giving it back after a burst of work. Left alone, the engine and the allocator keep it for hours. */
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { trimHeap } from './libc.ts';

const CHECK_MS = 2000;

/** CPU time between two checks. Collecting takes some 20 ms, so it waits for a lull. */
const QUIET_MS = 40;

/** CPU time since the last release, which keeps releasing to a small share of all work. */
const WORTHWHILE_MS = 100;

/** By default a busy heap may grow to four times what is in use before it is collected. */
const GROWTH_PERCENT = 30;

/** A process that is never quiet does it anyway, after this many checks. */
const MAX_BUSY_CHECKS = 30;

export function keepMemoryLow() {
  setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT}`);
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  const cpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
  let checkedAt = 0;
  let releasedAt = 0;
  let busyChecks = 0;

  setInterval(() => {
    const isWorthwhile = cpuMs() - releasedAt > WORTHWHILE_MS;
    if (isWorthwhile && (cpuMs() - checkedAt < QUIET_MS || ++busyChecks >= MAX_BUSY_CHECKS)) {
      busyChecks = 0;
      // Buffers are freed in the background, which the second collection waits for.
      collect();
      collect();
      trimHeap();
      releasedAt = cpuMs();
    }
    checkedAt = cpuMs();
  }, CHECK_MS).unref();
}
