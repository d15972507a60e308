import { open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { linesBackward, rowOf } from '../../jsonl.ts';

/** The row may be written a little after its hook has come. */
const LOOKS_AFTER_MS = [0, 300, 1000];
const MAX_ROWS_BACK = 20;

const Refusal = z.object({ quotaLimits: z.object({ status: z.literal('rejected'), resetsAt: z.number() }) });

async function lastResetIn(path: string) {
  const file = await open(path);
  try {
    let rows = 0;
    for await (const line of linesBackward(file, (await file.stat()).size)) {
      const refusal = Refusal.safeParse(rowOf(line)).data;
      if (refusal) return Math.round(refusal.quotaLimits.resetsAt * 1000);
      if (++rows === MAX_ROWS_BACK) break;
    }
    return undefined;
  } finally {
    await file.close();
  }
}

/** When the limit that has just ended a turn resets. Only the transcript says so in a form that is not prose. */
export async function resetTimeIn(transcript = '') {
  for (const delayMs of LOOKS_AFTER_MS) {
    await sleep(delayMs);
    const resetsAt = await lastResetIn(transcript).catch(() => undefined);
    if (resetsAt !== undefined && resetsAt > Date.now()) return resetsAt;
  }
  return undefined;
}
