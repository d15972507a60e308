import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { isAlive } from '../../src/platform/processes.ts';
import { launch } from '../harness/agents.ts';
import { cardOf, openCanvas } from '../harness/browser.ts';
import { hold } from '../harness/model/script.ts';
import { startNotifications } from '../harness/notifications.ts';
import { test } from '../harness/page-fixtures.ts';

const noticesOf = async (skerry) =>
  (await skerry.call('event.wait', { since: 0 })).events.flatMap(({ notice }) => notice?.reason ?? []);

test('with no view open, the desktop is told, and text stays text', async ({ skerry, model }) => {
  await skerry.cli('quit', '--yes');
  const received = await startNotifications(skerry);
  await skerry.start();
  const prompt = model.script('Go', { shell: String.raw`printf '<b>\n' > a` }, { say: 'Done.' });
  const agent = await launch(skerry, { title: '--help', prompt });

  const { id } = await agent.request();
  await expect.poll(received).toEqual([['--help', expect.stringContaining(String.raw`'&lt;b&gt;\n' &gt; a`)]]);
  await skerry.call('inbox.answer', { id, answer: 'allow' });
  await expect.poll(() => received().slice(1)).toEqual([['--help', 'Finished']]);
});

test('of two views one speaks, and neither for an agent in sight', async ({ page, skerry, model }) => {
  const spoken = [];
  const context = page.context();
  await context.grantPermissions(['notifications']);
  await context.exposeFunction('spoke', (text) => spoken.push(text));
  await context.addInitScript(() => {
    const noting = (real, text) =>
      new Proxy(real, { construct: (_, args) => (void spoke(text(...args)), new real(...args)) });
    window.Notification = noting(Notification, (title, { body }) => `${title}: ${body}`);
    window.AudioContext = noting(AudioContext, () => 'sound');
  });
  await skerry.call('settings.set', { key: 'sound', value: true });
  const agent = await launch(skerry, { title: 'Worker' });
  await agent.becomes('idle');

  const views = [await context.newPage(), page];
  for (const view of views) {
    await openCanvas(view, skerry);
    await cardOf(view, agent.id).waitFor();
    await view.mouse.move(1500, 500);
    await view.mouse.wheel(0, 3000);
    await expect.poll(async () => (await cardOf(view, agent.id).boundingBox()).y).toBeLessThan(-1000);
    await view.mouse.click(1500, 500);
  }
  const titles = () => Promise.all(views.map((view) => view.title()));

  await agent.send(model.script('First', { say: 'Done.' }));
  await expect.poll(titles).toEqual(['1 finished · Skerry', '1 finished · Skerry']);
  await agent.send(model.script('Second', { shell: 'touch a' }, { say: 'Done.' }));
  await expect.poll(titles).toEqual(['1 needs you · Skerry', '1 needs you · Skerry']);

  await page.keyboard.press('j');
  await page.getByRole('button', { name: 'Allow', disabled: false }).waitFor();
  await page.keyboard.press('y');
  await expect.poll(agent.items).toEqual([]);
  await agent.reply();
  await expect.poll(titles).toEqual(['Skerry', 'Skerry']);
  expect(spoken).toEqual(['Worker: Finished', 'sound', expect.stringMatching(/^Worker: Needs you.*touch a/), 'sound']);
  expect(await noticesOf(skerry)).toEqual(['finished', 'needs-you']);
});

test('the machine is held awake only while an agent works, and never by a dead daemon', async ({ skerry, model }) => {
  // The real programs need the machine's own session. This runs the command that they are given, as they do.
  const record = join(skerry.root, 'holders');
  writeFileSync(record, '');
  for (const name of ['systemd-inhibit', 'caffeinate'])
    writeFileSync(join(skerry.bin, name), `#!/bin/bash\necho $$ >> ${record}\nexec "\${@: -1}"`, { mode: 0o755 });
  const holders = () =>
    readFileSync(record, 'utf8')
      .match(/\d+/g)
      ?.map((pid) => isAlive(Number(pid))) ?? [];

  const thinking = hold();
  const agent = await launch(skerry, { prompt: model.script('Work', { say: 'Done.', until: thinking.until }) });
  await agent.becomes('working');
  expect(holders()).toEqual([]);
  await skerry.call('settings.set', { key: 'keepAwake', value: true });
  await expect.poll(holders).toEqual([true]);
  await skerry.crash();
  await expect.poll(holders).toEqual([false, true]);
  thinking.release();
  await expect.poll(holders).toEqual([false, false]);
});
