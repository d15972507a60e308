/** Keeping memory near what is in use, and giving it back after a burst of work. Left alone, the engine and the allocator keep it for hours. */
import { Session } from 'node:inspector/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { trimHeap } from './libc.ts';

const CHECK_MS = 2000;

/** CPU time between two checks. Collecting takes some 50 ms, so it waits for a lull. */
const QUIET_MS = 40;

/** CPU time since the last release, which keeps releasing to a small share of all work. */
const WORTHWHILE_MS = 100;

/** By default a busy heap may grow to four times what is in use before it is collected. */
const GROWTH_PERCENT = 30;

/** A process that is never quiet does it anyway, after this many checks. */
const MAX_BUSY_CHECKS = 30;

const cpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

/** Unlike `gc()`, this collection also compacts the heap and shrinks it. The session is within the process, and opens no port. */
async function release() {
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  session.disconnect();
  trimHeap();
}

async function untilLull() {
  for (let checks = 0, before = -Infinity; checks < MAX_BUSY_CHECKS && cpuMs() - before >= QUIET_MS; checks++) {
    before = cpuMs();
    await sleep(CHECK_MS, undefined, { ref: false });
  }
}

export async function keepMemoryLow() {
  setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT}`);
  for (let releasedAt = 0; ;) {
    await untilLull();
    if (cpuMs() - releasedAt < WORTHWHILE_MS) continue;
    await release();
    releasedAt = cpuMs();
  }
}
