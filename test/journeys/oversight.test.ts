/** Stop all, the activity record, and masking. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect } from 'vitest';
import { launch } from '../harness/agents.ts';
import { test } from '../harness/fixtures.ts';
import { hold } from '../harness/model/script.ts';
import { run } from '../harness/skerry.ts';

const link = async (skerry) =>
  skerry.as((await skerry.call('link.create', { name: 'Outsider', cwd: skerry.project })).token);

async function allowed(skerry, call: Promise<unknown>) {
  await expect.poll(async () => (await skerry.call('inbox.list', {})).items).toHaveLength(1);
  await skerry.call('inbox.answer', { id: (await skerry.call('inbox.list', {})).items[0].id, answer: 'allow' });
  return call;
}

function inDatabase(skerry, sql: string) {
  new Sqlite(join(skerry.home, 'private/skerry.db')).exec(sql).close();
}

test('Stop all interrupts agents and refuses their changes, holds through a crash, and only the person lifts it', async ({
  skerry,
  model,
}) => {
  const thinking = await launch(skerry, { prompt: model.script('think on', { until: hold().until }) });
  const asking = await launch(skerry, { prompt: model.script('ask first', { shell: 'touch no.txt' }) });
  const outsider = await link(skerry);
  const waiting = outsider('terminal.open', {}).catch(({ code }) => code);
  await Promise.all([thinking.becomes('working'), asking.request()]);

  await skerry.json('control', 'stop');
  await Promise.all([thinking.becomes('idle'), asking.becomes('idle')]);
  expect([await waiting, await skerry.call('inbox.list', {})]).toEqual(['STOPPED', { items: [] }]);
  await skerry.crash();

  const asOtherAgent = async (...args: string[]) =>
    JSON.parse((await run([...skerry.command, ...args, '--json'], { env: { ...skerry.env, CLAUDECODE: '1' } })).stdout);
  await expect(outsider('terminal.open', {})).rejects.toMatchObject({ code: 'STOPPED' });
  expect([await asOtherAgent('terminal', 'open'), await asOtherAgent('control', 'resume')]).toMatchObject([
    { code: 'STOPPED' },
    { code: 'STOPPED' },
  ]);
  expect((await outsider('workspace.state', {})).stopped).toBeDefined();
  expect((await skerry.cli('status')).stdout).toContain('all stopped');
  expect(await thinking.send(model.script('carry on', { say: 'Carrying on.' }))).toEqual({ delivery: 'queued' });

  await skerry.json('control', 'resume');
  expect(await thinking.reply()).toBe('Carrying on.');
});

test('the activity record says who did what, holds none of their text, and a change waits for it', async ({
  skerry,
}) => {
  const outsider = await link(skerry);
  const { id } = await allowed(skerry, outsider('terminal.open', { command: 'cat # private words' }));
  await outsider('terminal.write', { id, data: 'private words' });
  await outsider('link.revoke', { id: 'private words' }).catch(() => undefined);

  const { rows } = await skerry.json('activity');
  expect(rows.map(({ name, action, target, outcome }) => [name, action, target, outcome]).slice(0, 3)).toEqual([
    ['Outsider', 'link.revoke', undefined, 'FORBIDDEN'],
    ['Outsider', 'terminal.write', id, 'begun'],
    ['Outsider', 'terminal.open', undefined, 'begun'],
  ]);
  expect(rows[3]).toMatchObject({ action: 'inbox.answer', asker: 'Outsider' });
  expect(JSON.stringify(rows)).not.toContain('private');
  expect((await skerry.json('activity', '--refused')).rows).toEqual([rows[0]]);
  expect((await skerry.json('activity', '--by', 'person', '--action', 'inbox')).rows).toMatchObject([
    { action: 'inbox.answer' },
  ]);

  inDatabase(skerry, "CREATE TRIGGER full BEFORE INSERT ON activity BEGIN SELECT raise(FAIL, 'disk full'); END");
  await expect(outsider('terminal.rename', { id, title: 'Renamed' })).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  expect((await skerry.call('terminal.list', {})).terminals[0].title).not.toBe('Renamed');
  await skerry.json('control', 'stop');
});

test.for([
  ["UPDATE activity SET by = 'l_other' WHERE seq = 2", 'Row 2 was edited'],
  ['DELETE FROM activity WHERE seq = 1', 'Row 1 is missing'],
  ['DELETE FROM activity WHERE seq = 3', 'Row 3 is missing'],
  [
    'DELETE FROM activity WHERE seq = 3; UPDATE activityEnds SET headSeq = 2, headHash = (SELECT hash FROM activity WHERE seq = 2)',
    'ends were changed',
  ],
])('verify finds: %s', async ([sql, problem], { skerry }) => {
  for (let count = 0; count < 3; count++) await link(skerry);
  expect(await skerry.cli('activity', 'verify')).toMatchObject({ code: 0, stdout: 'All 3 rows are intact.\n' });
  inDatabase(skerry, sql);
  await link(skerry);
  expect(await skerry.cli('activity', 'verify')).toMatchObject({ code: 1, stdout: expect.stringContaining(problem) });
});

test("a secret in another's terminal is masked, also after a crash, and cannot be searched or waited for", async ({
  skerry,
}) => {
  const secret = 'correct-horse-battery-staple-42';
  const command = String.raw`echo "it is $SHOP_PASSWORD"; echo $SHOP_PASSWORD | fold -w 12; printf '%.9s\033[31m%s\n' $SHOP_PASSWORD ${'${SHOP_PASSWORD:9}'}`;
  const { id } = await skerry.call('terminal.open', { command, env: { ...skerry.env, SHOP_PASSWORD: secret } });
  await skerry.call('terminal.wait', { id });
  await skerry.crash();

  const outsider = await link(skerry);
  expect(await skerry.read(id)).toContain(secret);
  expect((await outsider('terminal.read', { id })).text).toMatch(/^it is \[masked\](\n\[masked\]){0,2}$/);
  expect((await outsider('terminal.search', { query: 'it is c' })).matches).toEqual([]);
  expect((await outsider('terminal.search', { query: 'it is' })).matches).toEqual([{ id, text: 'it is [masked]' }]);
  expect(await outsider('terminal.wait', { id, text: 'it is c' })).toMatchObject({ found: false });

  const chatty = await skerry.call('terminal.open', {
    command: `${command}; seq 1000`,
    env: { ...skerry.env, SHOP_PASSWORD: secret },
  });
  await skerry.call('terminal.wait', chatty);
  expect(await outsider('terminal.wait', { ...chatty, text: 'it is' })).toMatchObject({ found: true });
  expect(await outsider('terminal.wait', { ...chatty, text: 'it is c' })).toMatchObject({ found: false });
  expect(readFileSync(join(skerry.home, 'private/logs/daemon.log'), 'utf8')).not.toContain(secret);
});

test("an outside CLI's commands are recorded with its session", async ({ skerry }) => {
  const sessions = ['0199-first', 'no id'];
  for (const session of sessions)
    await run([...skerry.command, 'note', 'add', 'Hello'], {
      env: { ...skerry.env, CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: session },
    });
  const { rows } = await skerry.call('activity.list', { action: 'note' });
  expect(rows.map(({ name, session }) => [name, session])).toEqual([
    ['Claude Code', undefined],
    ['Claude Code', sessions[0]],
  ]);
  expect(await skerry.json('activity', 'list', '--session', sessions[0])).toMatchObject({ rows: [rows[1]] });
  expect(await skerry.call('activity.verify', {})).toMatchObject({ intact: true });
});
