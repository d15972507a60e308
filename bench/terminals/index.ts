/** The terminals, through the real daemon with history on, beside tmux in the same run. */
import { echoRows } from './echo.ts';
import { ingestRows } from './ingest.ts';
import { busyRows, memoryRows } from './many.ts';
import { withBoth } from './peers.ts';

export async function measure() {
  const rows = [];
  for (const section of [ingestRows, echoRows, memoryRows, busyRows]) rows.push(...(await withBoth(section)));
  return rows;
}
