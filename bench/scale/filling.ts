/** A workspace of a given size. Its text is Skerry's own source, which is as varied as real output. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { homeAt } from '../../src/platform/home.ts';
import { installLightAgent } from '../../test/harness/light-agent.ts';
import { ROOT } from '../../test/harness/sandbox.ts';
import type { Skerry } from '../../test/harness/skerry.ts';
import { cpuMs, loadSource } from '../measure.ts';

export const SIZES = {
  new: { terminals: 1, agents: 1, megabytes: 0.01, events: 0 },
  large: { terminals: 200, agents: 50, megabytes: 5, events: 1_000_000 },
};

const KEPT = { events: 50_000, activity: 200_000 };

const sources = () =>
  readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => readFileSync(join(ROOT, 'src', name), 'utf8'));

function repeatTo(megabytes: number, pieces: string[]) {
  let text = '';
  for (let index = 0; text.length < megabytes * 1e6; index++) text += pieces[index % pieces.length];
  return text;
}

/** The log and the activity record keep only their latest rows, so this is what that many changes leave behind. */
async function addPast({ home: root }: Skerry, events: number) {
  const home = homeAt(root);
  const db = (await loadSource('kernel/database.ts')).openDatabase(home);
  const activity = (await loadSource('kernel/activity.ts')).createActivity(db, home.activityKey, String);
  db.transaction(() => {
    for (let seq = events - KEPT.events; seq < events; seq++)
      db.run('INSERT INTO events (seq, at, body) SELECT ?, at, body FROM events ORDER BY seq LIMIT 1', seq);
    for (let row = 0; row < KEPT.activity; row++)
      activity.record({ kind: 'person' }, { action: 'tool.command', target: root });
  });
  db.close();
}

/** Until the daemon has nothing left to do, which includes indexing. */
async function untilQuiet(skerry: Skerry) {
  const { pid } = await skerry.call('daemon.status', {});
  for (let before = -Infinity; cpuMs(pid) - before > 100; await sleep(4000)) before = cpuMs(pid);
}

export async function fill(skerry: Skerry, size) {
  const { call, project: cwd } = skerry;
  installLightAgent(skerry);
  writeFileSync(join(cwd, 'lines'), repeatTo(size.megabytes, sources()));
  for (let count = 0; count < size.terminals; count++) {
    const { id } = await call('terminal.open', { command: 'cat lines; echo FILLED; exec cat', cwd });
    while (!(await skerry.read(id)).includes('FILLED')) await sleep(10);
  }

  const rows = sources().map((content) => `${JSON.stringify({ type: 'assistant', message: { content } })}\n`);
  for (let count = 0; count < size.agents; count++) {
    const { id, terminalId } = await call('agent.launch', { provider: 'claude', cwd });
    writeFileSync(join(cwd, `${terminalId}.jsonl`), repeatTo(size.megabytes / 5, rows));
    await call('agent.send', { id, text: 'm-1' });
  }
  const agents = async () => (await call('agent.list', {})).agents;
  while ((await agents()).some(({ status, queued }) => status !== 'idle' || queued)) await sleep(100);

  await untilQuiet(skerry);
  if (size.events > 0) await addPast(skerry, size.events);
  return { agent: (await agents())[0].id, terminal: (await call('terminal.list', {})).terminals[0].id };
}
