import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/contract/settings.ts';
import { signalAll } from '../../src/platform/processes.ts';
import { launch } from '../harness/agents.ts';
import { checkScreen } from '../harness/axe.ts';
import { cardOf, drag, openCanvas } from '../harness/browser.ts';
import { test } from '../harness/page-fixtures.ts';

const settingsOf = (skerry) => async () => (await skerry.call('settings.get', {})).settings;

test('the panel shows every setting, names what is wrong, and its changes take effect', async ({ page, skerry }) => {
  writeFileSync(join(skerry.home, 'settings.json'), '{ "fontSize": 99 }');
  const { id } = await skerry.call('terminal.open', {});
  await openCanvas(page, skerry);
  const dock = page.getByRole('navigation', { name: 'Dock' });
  const { height } = await dock.boundingBox();
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByText('fontSize cannot be 99').waitFor();

  await page.getByRole('radio', { name: 'Light' }).click();
  await expect.poll(() => page.evaluate(() => getComputedStyle(document.body).colorScheme)).toBe('light');
  const scale = page.getByRole('spinbutton', { name: 'Interface scale' });
  await scale.fill('9');
  await scale.press('Enter');
  await page.getByText('uiScale cannot be 9').waitFor();
  await scale.fill('1.5');
  await scale.press('Enter');
  await expect.poll(settingsOf(skerry)).toMatchObject({ uiScale: 1.5 });

  const fields = () => page.getByRole('tabpanel').locator('.setting > div > label').count();
  const general = await fields();
  await page.getByRole('tab', { name: 'Keyboard' }).click();
  await page
    .getByRole('group', { name: 'Scroll direction', exact: true })
    .getByRole('radio', { name: 'Reversed' })
    .click();
  await page.getByRole('checkbox', { name: 'Focus on hover' }).click();
  // The bindings and the hidden CLIs have lists of their own.
  expect(general + (await fields())).toBe(Object.keys(DEFAULT_SETTINGS).length - 2);
  await page.getByRole('tab', { name: 'Agents' }).click();
  const docked = page.locator('.dock [aria-label="Claude Code"]');
  await docked.waitFor();
  await page.getByRole('checkbox', { name: 'Claude Code' }).click();
  await docked.waitFor({ state: 'detached' });
  await expect.poll(settingsOf(skerry)).toMatchObject({ hiddenClis: ['claude'] });
  await page.getByRole('tab', { name: 'About' }).click();
  await page.getByText(skerry.session().version, { exact: true }).waitFor();
  await page.keyboard.press('Escape');
  expect((await dock.boundingBox()).height).toBeGreaterThan(height * 1.4);

  const card = cardOf(page, id);
  const { y } = await card.boundingBox();
  await page.mouse.move(1580, 500);
  await page.mouse.wheel(0, 50);
  await expect.poll(async () => (await card.boundingBox()).y).toBeGreaterThan(y);
  await card.hover();
  await expect.poll(() => page.evaluate(() => document.activeElement.ariaLabel)).toBe('Terminal input');
});

test('no preset has a conflict, and a chord that is taken is moved only when the person says so', async ({
  page,
  skerry,
}) => {
  await openCanvas(page, skerry);
  await page.keyboard.press('Shift+?');
  for (const name of ['macOS', 'Windows', 'Linux']) {
    await page.getByRole('radio', { name }).click();
    await page.getByRole('radio', { name, checked: true }).waitFor();
    expect(await page.getByRole('alert').allTextContents()).toEqual([]);
  }

  await page.getByRole('button', { name: 'Change the keys of New note' }).click();
  await page.keyboard.press('Shift+T');
  await page.getByText('already runs “New terminal”').waitFor();
  expect((await settingsOf(skerry)()).keyBindings).toEqual({});
  await page.getByRole('button', { name: 'Use it here instead' }).click();
  await page.getByRole('button', { name: 'Reset New note' }).waitFor();
  await page.getByRole('button', { name: 'Close' }).click();
  await page.keyboard.press('Shift+T');
  await expect.poll(async () => (await skerry.call('card.list', {})).cards).toMatchObject([{ kind: 'note' }]);
});

test('Home is arranged by pointer and by keys, and takes only a real picture', async ({ page, skerry }) => {
  const stored = async () => (await skerry.call('workspace.state', {})).home;
  const kinds = async () => (await stored()).widgets.map(({ kind }) => kind);
  await openCanvas(page, skerry);
  const home = page.getByRole('complementary', { name: 'Home' });
  const button = (name) => home.getByRole('button', { name, exact: true });
  const pull = async (name, by) => {
    const { x, y } = await button(name).boundingBox();
    await drag(page, { x: x + 10, y: y + 10 }, by);
  };

  for (const name of ['Arrange Home', 'Remove Limits', 'Add Clock', 'Add Picture']) await button(name).click();
  await button('Move Agents').press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await expect.poll(kinds).toEqual(['clock', 'picture', 'agents']);
  await pull('Move Picture', { x: -100, y: 0 });
  await expect.poll(kinds).toEqual(['picture', 'clock', 'agents']);
  await pull('Resize Home', { x: 140, y: 0 });
  await pull('Resize Picture', { x: 140, y: 64 });
  await expect.poll(stored).toMatchObject({ columns: 3, widgets: [{ columns: 2, rows: expect.any(Number) }, {}, {}] });
  await button('Done').click();

  const upload = (buffer) =>
    home.locator('[type=file]').setInputFiles({ name: 'a.png', mimeType: 'image/png', buffer });
  await upload(Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>'));
  await page.getByText('not a PNG, JPEG, GIF or WebP').first().waitFor();
  await upload(await page.screenshot({ clip: { x: 0, y: 0, width: 30, height: 20 } }));
  await home.getByRole('img', { name: 'Your own' }).waitFor();
  await page.reload();
  await expect.poll(() => home.locator('img').evaluate((image) => image.naturalWidth)).toBe(30);
});

test('Home says why it has no limits, shows those that a CLI reports, and marks them when old', async ({
  page,
  skerry,
  model,
}) => {
  await page.clock.install();
  await openCanvas(page, skerry);
  const limits = page.getByRole('region', { name: 'Limits' });
  await limits.getByText('Claude Code reports its limits after a turn').waitFor();
  expect(await limits.getByRole('listitem').count()).toBe(1);

  const reset = Math.round(Date.now() / 1000) + 9000;
  const figures = {
    status: 'allowed',
    reset,
    '5h-utilization': 0.42,
    '5h-reset': reset,
    '7d-utilization': 0.13,
    '7d-reset': reset + 360000,
  };
  const headers = Object.fromEntries(
    Object.entries(figures).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, String(value)]),
  );
  const env = { ...skerry.env, ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'dummy', HTTPS_PROXY: model.url };
  await launch(skerry, { env, prompt: model.script('use some', { say: 'Used.', headers }) });
  await limits.getByText(/42% · 2h \d+m/).waitFor();
  await page.clock.fastForward('20:00');
  await limits.getByText('Stale').waitFor();
});

test('a failed start is explained to an open page and to a new one, with no path', async ({ page, skerry }) => {
  await openCanvas(page, skerry);
  const { url, pid } = skerry.session();
  const database = join(skerry.home, 'private/skerry.db');
  const version = (to) => {
    const sqlite = new Sqlite(database);
    const before = sqlite.pragma('user_version', { simple: true });
    sqlite.pragma(`user_version = ${to}`);
    sqlite.close();
    return before;
  };
  const right = version(999);
  signalAll([pid], 'SIGKILL');
  await page.getByRole('heading', { name: 'Skerry could not start' }).waitFor();

  const late = await page.context().newPage();
  await late.goto(url);
  await late.getByRole('heading', { name: 'Skerry could not start' }).waitFor();
  expect(await late.content()).not.toContain(skerry.root);
  await checkScreen(page, 'Outage');
  await checkScreen(late, 'Outage, in a new page');

  version(right);
  await skerry.start();
  await page.getByRole('heading', { name: 'Skerry could not start' }).waitFor({ state: 'hidden' });
  await late.getByRole('navigation', { name: 'Dock' }).waitFor();
});
