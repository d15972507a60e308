/** The phone's page, in Chromium emulating one, behind a proxy that ends TLS. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openCanvas } from '../harness/browser.ts';
import { hold } from '../harness/model/script.ts';
import { test } from '../harness/page-fixtures.ts';
import { answerPairing, makeCertificate, openPhone, pairingRequest, startProxy } from '../harness/phone.ts';

test('it pairs by its second address, works an agent and a terminal, and the proxy reads none of it', async ({
  skerry,
  model,
  onTestFinished,
}) => {
  const certificate = makeCertificate(skerry.root);
  const [closed, proxy] = [await startProxy(certificate), await startProxy(certificate)];
  closed.close();
  const { browser, page, faults } = await openPhone(certificate);
  onTestFinished(() => browser.close().finally(proxy.close));
  const button = (name) => page.getByRole('button', { name, exact: true });
  const follow = (name) => page.getByRole('link', { name }).click();
  const shows = (text) => page.getByText(text).first().waitFor();
  async function say(text: string) {
    await page.getByRole('textbox', { name: 'Message' }).fill(text);
    await button('Send').tap();
  }

  await skerry.call('folder.open', { path: skerry.project });
  const grants = ['watch', 'answer', 'type', 'launch'].flatMap((grant) => ['--grants', grant]);
  const { stdout } = await skerry.cli('device', 'pair', closed.origin, proxy.origin, '--port', '0', ...grants);
  proxy.port = (await skerry.call('device.list', {})).port;
  expect(stdout).toContain(`have it pass ${proxy.origin}, with WebSockets, to http://127.0.0.1:${proxy.port}`);
  expect(stdout).toMatch(/^[█▀▄ ]{40,}$/m);
  const link = stdout.match(/^https:.*/gm)[1];

  await page.goto(link);
  await button('Pair').tap();
  expect((await pairingRequest(skerry)).subject.lead).toContain(await page.getByRole('status').textContent());
  await answerPairing(skerry);
  await shows('Nothing needs you.');

  const prompt = model.script('plant a marigold', { shell: 'touch marigold.txt' }, { say: 'It is **planted**.' });
  await follow('New agent');
  await page.getByLabel('Task').fill(prompt);
  await button('Launch').tap();
  await page.getByRole('link', { name: 'Terminal' }).waitFor();
  await follow('Back');
  await shows('touch marigold.txt');
  await follow('Glance');
  await shows(/^! .*: Run touch marigold.txt$/);
  await follow('Inbox');

  const [device] = (await skerry.call('device.list', {})).devices;
  await skerry.call('device.grant', { id: device.id, grants: ['watch'] });
  await shows('This device may not answer.');
  await shows('touch marigold.txt');
  expect(await button('Allow').count()).toBe(0);
  await skerry.call('device.grant', { id: device.id, grants: device.grants });
  await button('Allow').waitFor();

  // The answer arrives, its reply is lost, and the phone comes back without sending it again.
  proxy.dropsReplies = true;
  await button('Allow').tap();
  await expect.poll(() => existsSync(join(skerry.project, 'marigold.txt'))).toBe(true);
  proxy.dropsReplies = false;
  proxy.cut();
  await shows('Nothing needs you.');

  await follow(/marigold/);
  await page.locator('strong', { hasText: 'planted' }).waitFor();
  await say(model.script('dig for ever', { say: 'Digging', until: hold().until }));
  await expect.poll(() => model.promptsBeside('dig for ever')).not.toEqual([]);
  await page.getByLabel('Interrupt it with this message').check();
  await say(model.script('water it', { say: 'Watered.' }));
  await shows('Watered.');

  await skerry.call('agent.close', { id: (await skerry.call('agent.list', {})).agents[0].id });
  await button('Continue').tap();
  await say(model.script('weed it', { say: 'Weeded.' }));
  await shows('Weeded.');
  await shows('Watered.');
  await follow('Back');

  const { id } = await skerry.call('terminal.open', { title: 'Wide', cols: 200, rows: 50, cwd: skerry.project });
  await follow('Wide');
  await page.getByLabel('Line').fill('stty size');
  await page.keyboard.press('Enter');
  await shows('50 200');
  await button('Up').tap();
  await button('Enter').tap();
  await expect.poll(async () => (await skerry.read(id)).match(/50 200/g)).toHaveLength(2);

  await skerry.crash();
  await skerry.call('terminal.rename', { id, title: 'Renamed' });
  await shows('Renamed');
  await button('Stop all').tap();
  await shows('All agents are stopped');
  const record = JSON.stringify(await skerry.call('activity.list', {}));
  expect(record.match(/"name":"Android","action":"inbox.answer"/g)).toHaveLength(1);

  const { token } = JSON.parse(await page.evaluate(() => localStorage['skerry.pairing']));
  const code = new URLSearchParams(link.split('#')[1]).get('code');
  const capture = Buffer.concat(proxy.capture).toString('latin1');
  expect(capture).toContain('/worker.js');
  for (const secret of [token, code, 'marigold', 'inbox.answer', 'stty size', '"type"', skerry.project])
    expect(capture).not.toContain(secret);

  // The service worker opens the page with the listener closed, and shows a push.
  await page.context().grantPermissions(['notifications']);
  const devtools = await page.context().newCDPSession(page);
  const registered = new Promise((resolve) => devtools.on('ServiceWorker.workerRegistrationUpdated', resolve));
  await devtools.send('ServiceWorker.enable');
  const [{ registrationId }] = (await registered).registrations;
  const data = JSON.stringify({ title: 'Gardener', body: 'Needs you' });
  await devtools.send('ServiceWorker.deliverPushMessage', { origin: proxy.origin, registrationId, data });
  const titles = async () => (await (await navigator.serviceWorker.ready).getNotifications()).map(({ title }) => title);
  await expect.poll(() => page.evaluate(titles)).toEqual(['Gardener']);

  await skerry.call('device.off', {});
  await page.reload();
  await shows('Skerry cannot be reached');
  await skerry.call('device.revoke', { id: device.id });
  await skerry.call('device.pair', {});
  await shows('This device was revoked');
  expect(faults).toEqual([]);
});

test('the settings pair a device over USB, change its grants and revoke it', async ({ fresh: skerry, page }) => {
  await skerry.start();
  await skerry.call('device.pair', { port: 0 });
  await openCanvas(page, skerry);
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('tab', { name: 'Devices' }).click();
  const panel = page.getByRole('tabpanel', { name: 'Devices' });
  await panel.getByRole('button', { name: 'Pair a device' }).click();
  await panel.getByText(/^adb reverse/).waitFor();

  // As in an installed app, the link is pasted.
  const link = await panel.getByText(/^http:.*#key=/).textContent();
  const phone = await page.context().newPage();
  await phone.goto(new URL(link).origin);
  await phone.getByLabel('Pairing link').fill(` ${link} `);
  await phone.getByRole('button', { name: 'Pair' }).click();
  await panel.getByRole('button', { name: 'Allow' }).click();
  await panel.getByRole('checkbox', { name: 'launch' }).click();
  await phone.getByRole('link', { name: 'New agent' }).waitFor();
  await panel.getByRole('button', { name: 'Revoke' }).click();
  await phone.getByText('This device was revoked').waitFor();
});
