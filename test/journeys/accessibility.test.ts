/**
 * Every screen, in both themes, has no serious finding of axe's. All but the empty ones show the demo's workspace.
 * A trial's card is checked in review.test.ts, which has one already.
 */
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { openDemo } from '../demo/workspace.ts';
import { checkScreen } from '../harness/axe.ts';
import { openCanvas, openIsland } from '../harness/browser.ts';
import { HUB_KEY } from '../harness/hub.ts';
import { test } from '../harness/page-fixtures.ts';
import { answerPairing, makeCertificate, openPhone, startProxy } from '../harness/phone.ts';

const button = (within, name) => within.getByRole('button', { name }).first();

test('a workspace that is empty, stopped, out of reach or signed out', async ({ fresh, page }) => {
  await fresh.start();
  await page.goto(fresh.session().url);
  await page.getByText('This browser is signed out').waitFor();
  await checkScreen(page, 'Signed out');
  await page.goto('about:blank');
  await openCanvas(page, fresh);
  await checkScreen(page, 'Empty');
  await button(page, 'Arrange Home').click();
  await button(page, 'Stop all').click();
  await button(page, 'Resume').waitFor();
  await checkScreen(page, 'Stopped');
  await fresh.cli('quit', '--yes');
  await page.getByText('Reconnecting to Skerry.').waitFor();
  await checkScreen(page, 'Offline');
});

describe('the demo', () => {
  let demo, skerry, agentNamed;

  beforeAll(async () => {
    ({ skerry } = demo = await openDemo());
    const { agents } = await skerry.call('agent.list', {});
    agentNamed = (title: string) => agents.find((agent) => agent.title === title);
    // One agent's edit is let through, so that there is a diff. The others go on asking.
    const { id } = agentNamed('Cart wording');
    while ((await skerry.call('agent.wait', { id })).status === 'needs-you') {
      const item = (await skerry.call('inbox.list', {})).items.find(({ agentId }) => agentId === id);
      await skerry.call('inbox.answer', { id: item.id, answer: 'allow' });
    }
    await skerry.call('review.open', { id });
    await skerry.call('plugin.module', { id: 'token-usage', module: 'card' });
    await skerry.call('agent.close', { id: agentNamed('Clear old builds').id });
    await skerry.call('region.add', { name: 'Checkout', around: [agentNamed('Fix checkout total').id] });
  }, 240_000);
  afterAll(() => demo.close());

  test('on the canvas', async ({ page }) => {
    async function checkDialog(name: string, check = () => checkScreen(page, name)) {
      await page.getByRole('dialog', { name }).waitFor();
      await check();
      await page.keyboard.press('Escape');
      await page.getByRole('dialog').waitFor({ state: 'detached' });
    }
    async function choose(name: string) {
      await page.keyboard.press('Control+Shift+K');
      await page.getByRole('combobox', { name: 'Search' }).fill(name);
      await page.locator('[role=option][data-highlighted]', { hasText: name }).waitFor();
      if (name === 'Activity') await checkScreen(page, 'Search');
      await page.keyboard.press('Enter');
    }

    await openCanvas(page, skerry);
    await page.getByRole('article').first().waitFor();
    await checkScreen(page, 'Canvas');
    for (const name of ['New agent', 'Run a workflow', 'Activity', 'Connect AI']) {
      await choose(name);
      await checkDialog(name);
    }
    await choose('Settings');
    await checkDialog('Settings', async () => {
      for (const tab of await page.getByRole('dialog').getByRole('tab').all()) {
        await tab.click();
        await checkScreen(page, `Settings ${(await tab.textContent()).trim()}`);
      }
    });

    await choose('Changes: Cart wording');
    await button(page, 'Comment on line 10').click();
    await checkScreen(page, 'Diff');
    await button(page, 'Merge…').click();
    await checkDialog('Merge into main');

    await choose('Cart wording');
    await choose('Show chat');
    await page.getByRole('log').getByText('Edit', { exact: true }).click();
    await button(page.getByRole('article', { name: 'Cart wording' }), 'Card menu').click();
    await checkScreen(page, 'Chat and menu');
    await page.getByRole('menuitem', { name: 'Remove' }).click();
    await checkDialog('Remove');

    await page.setViewportSize({ width: 3400, height: 2600 });
    await button(page, 'Show all cards').click();
    await button(page.getByRole('article'), 'Review it').waitFor();
    await page.getByRole('article', { name: 'Token usage' }).waitFor();
    await checkScreen(page, 'Cards');
  });

  test('in the island', async ({ page }) => {
    await page.setViewportSize({ width: 720, height: 560 });
    const island = await openIsland(page, skerry);
    async function check(screen: string, shown) {
      await shown.first().waitFor();
      await checkScreen(page, `Island ${screen}`);
    }
    async function open(name: string | RegExp) {
      await button(island, 'Home').click();
      await button(island, name).click();
    }

    await check('request', button(island, /^Allow/));
    await button(island, 'Home').click();
    await check('home', island.getByRole('navigation'));
    await button(island, 'Chat').click();
    await check('lead', island.getByRole('radio'));
    await island.getByRole('tab', { name: 'Release notes' }).click();
    await button(island, 'Attach').click();
    await check('question', island.getByRole('region', { name: 'Question' }));
    await button(island, 'Show terminal').click();
    await check('terminal', island.locator('.xterm-rows').getByText('Shop owners'));
    await open(/^Cart wording/);
    await button(island, /^1 file/).click();
    await check('changes', button(island, 'Comment on line 10'));
    await open(/^Review the checkout/);
    await check('run', button(island, 'Cancel the run'));
    for (const screen of ['Browser', 'Desktop']) {
      await open(screen);
      await check(screen, button(island, 'Take over'));
    }
    await open('Limits');
    await check('limits', island.getByText('reports its limits'));
    await open('Connect AI');
    await check('links', button(island, /^Revoke/));
  });

  test("on the hub's dashboard", async ({ page }) => {
    await skerry.call('telemetry.start', { hub: demo.hub.url, hubKey: HUB_KEY, frames: true });
    await skerry.call('terminal.open', { command: 'true' });
    await skerry.call('telemetry.send', {});
    await skerry.call('telemetry.stop', {});
    await page.setExtraHTTPHeaders({ authorization: `Basic ${btoa(`me:${HUB_KEY}`)}` });
    await page.goto(`${demo.hub.url}/dashboard`);
    await checkScreen(page, 'Dashboard');
    await page.locator('a[href^="/dashboard/"]').click();
    await page.waitForURL('**/dashboard/*/*');
    await checkScreen(page, 'Dashboard day');
  });

  test('on the phone', async ({ onTestFinished }) => {
    const certificate = makeCertificate(skerry.root);
    const [proxy, { browser, page, faults }] = await Promise.all([startProxy(certificate), openPhone(certificate)]);
    onTestFinished(() => browser.close().finally(proxy.close));
    const grants = ['watch', 'answer', 'type', 'launch'];
    const { links, port } = await skerry.call('device.pair', { addresses: [proxy.origin], port: 0, grants });
    proxy.port = port;
    async function check(screen: string, text: string) {
      await page.getByText(text).first().waitFor();
      await checkScreen(page, `Phone ${screen}`);
    }

    await page.goto(links[0]);
    await check('pairing', 'Pair this device');
    await button(page, 'Pair').tap();
    await check('digits', 'Allow it on the desktop');
    await answerPairing(skerry);
    await check('inbox', 'Always here');
    const { id, terminalId } = agentNamed('Release notes');
    for (const [screen, hash, text] of [
      ['question', `agent/${id}`, 'Shop owners'],
      ['ended', `agent/${agentNamed('Clear old builds').id}`, 'Continue'],
      ['terminal', `terminal/${terminalId}`, 'Shop owners'],
      ['launch', 'launch', 'Project'],
      ['glance', 'glance', 'waiting for you'],
      ['gone', 'agent/a_00000000', 'Not here'],
    ]) {
      await page.evaluate((next) => (location.hash = next), hash);
      await check(screen, text);
    }

    await page.evaluate(() => navigator.serviceWorker.ready.then(() => (location.hash = '')));
    await skerry.call('device.off', {});
    await check('out of date', 'may be out of date');
    await page.reload();
    await check('offline', 'Skerry cannot be reached');
    expect(faults).toEqual([]);
  });
});
