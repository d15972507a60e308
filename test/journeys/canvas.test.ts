import { describe, expect } from 'vitest';
import { cardOf, drag, newPage, openCanvas, rowsOf } from '../harness/browser.ts';
import { test } from '../harness/page-fixtures.ts';
import { callAt } from '../harness/skerry.ts';

const firstCard = async (skerry) => (await skerry.call('card.list', {})).cards[0];
const firstTerminal = async (skerry) => (await skerry.call('terminal.list', {})).terminals[0];

describe('signing in', () => {
  test('a link works once, and a new one mends a signed-out page', async ({ browser, page, skerry }) => {
    const { url } = await skerry.call('view.open', {});
    const first = await newPage(browser);
    await first.page.goto(url);
    await first.page.getByRole('button', { name: 'New agent' }).waitFor();
    expect(first.page.url()).not.toContain('code');
    await first.page.goto('about:blank');
    await first.page.goto(url);
    await first.page.getByRole('button', { name: 'New agent' }).waitFor();
    await first.page.context().close();

    await page.goto(url);
    await page.getByText('This link was already used').waitFor();
    expect(await page.getByRole('button', { name: 'New agent' }).count()).toBe(0);

    await openCanvas(page, skerry);
    await skerry.call('view.revoke', {});
    await page.getByRole('heading', { name: 'This browser is signed out' }).waitFor();
  });
});

describe('the canvas', () => {
  test('with no agent CLI, it says how to get one and opens a terminal to type in', async ({ page, fresh }) => {
    await fresh.start();
    await openCanvas(page, fresh);
    const welcome = page.getByRole('region', { name: 'No agent CLI was found' });
    const { providers } = await fresh.call('provider.list', {});
    await welcome.getByText(providers[0].install).waitFor();

    await welcome.getByRole('button', { name: 'Open a terminal' }).click();
    const card = page.getByRole('article', { name: 'bash' });
    await expect.poll(() => rowsOf(card)).toContain('$');
    await page.keyboard.press('Shift+Escape');
    expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe('bash');
    await page.keyboard.press('Enter');
    await page.keyboard.type('stty size; exit 3\n');
    await expect.poll(() => rowsOf(card)).toContain('30 100');
    await card.locator('header').getByText('Exited 3').waitFor();
  });

  test('a card keeps its place through a reload, and only resizing it resizes its program', async ({
    page,
    skerry,
  }) => {
    const { id } = await skerry.call('terminal.open', { cols: 60, rows: 10 });
    await openCanvas(page, skerry);
    const card = cardOf(page, id);
    await expect.poll(() => rowsOf(card)).toContain('$');
    const before = await firstCard(skerry);

    const box = await card.boundingBox();
    await drag(page, { x: box.x + 400, y: box.y + 20 }, { x: -120, y: -80 });
    await expect.poll(async () => (await firstCard(skerry)).x).toBeLessThan(before.x - 80);
    expect(await firstTerminal(skerry)).toMatchObject({ cols: 60, rows: 10 });

    const moved = await card.boundingBox();
    await drag(page, { x: moved.x + moved.width, y: moved.y + moved.height }, { x: 160, y: 80 });
    await expect.poll(async () => (await firstTerminal(skerry)).cols).toBeGreaterThan(110);

    const resized = await card.boundingBox();
    expect(resized.width).toBeGreaterThan(box.width + 100);
    await page.reload();
    await expect.poll(() => card.boundingBox()).toEqual(resized);
  });

  test('the mouse selects the word under it when zoomed out, and the wheel follows the focus', async ({
    page,
    skerry,
  }) => {
    const { id } = await skerry.call('terminal.open', { command: 'seq -f "some words then word%g" 100; cat' });
    await openCanvas(page, skerry);
    const card = cardOf(page, id);
    await expect.poll(() => rowsOf(card)).toContain('some words then word100');
    for (const zoom of ['83%', '69%', '58%']) {
      await page.getByRole('button', { name: 'Zoom out' }).click();
      await page.getByRole('button', { name: zoom }).waitFor();
    }

    const { y } = await card.boundingBox();
    await card.hover();
    await page.mouse.wheel(0, 40);
    await expect.poll(async () => (await card.boundingBox()).y).toBeLessThan(y);

    const line = await card.locator('.xterm').getByText('some words then word95').boundingBox();
    await page.mouse.dblclick(line.x + line.width - 8, line.y + line.height / 2);
    await page.context().grantPermissions(['clipboard-read']);
    expect(await page.evaluate(() => document.execCommand('copy') && navigator.clipboard.readText())).toBe('word95');

    const still = await card.boundingBox();
    await page.mouse.wheel(0, -400);
    await expect.poll(() => rowsOf(card)).not.toContain('some words then word100');
    expect(await card.boundingBox()).toEqual(still);
  });

  test('closing what runs asks first', async ({ page, skerry }) => {
    const { id } = await skerry.call('terminal.open', { command: 'cat' });
    await openCanvas(page, skerry);
    await cardOf(page, id).getByRole('button', { name: 'Card menu' }).click();
    await page.getByRole('menuitem', { name: 'Close' }).click();
    const confirm = page.getByRole('dialog', { name: 'Close “cat”?' }).getByRole('button', { name: 'Close' });
    await confirm.waitFor();
    expect((await firstTerminal(skerry)).status).toBe('running');
    await confirm.click();
    await expect.poll(async () => (await firstTerminal(skerry)).status).toBe('exited');
  });

  test("a link's request is answered in Home, with hidden characters spelled out", async ({ page, skerry }) => {
    await openCanvas(page, skerry);
    const link = await skerry.call('link.create', { name: 'Outside agent', profile: 'ask', cwd: skerry.project });
    // A click that lands the moment the request appears must be ignored.
    await page.evaluate(() => {
      const observer = new MutationObserver(() => {
        const deny = document.querySelector<HTMLElement>('[aria-keyshortcuts=N]');
        if (deny) observer.disconnect();
        deny?.click();
      });
      observer.observe(document.body, { childList: true, subtree: true });
    });
    const opening = callAt(link)('terminal.open', { command: 'echo \u202eolleh' });
    const home = page.getByRole('complementary', { name: 'Home' });
    await home.getByText(String.raw`echo \u{202e}olleh`).waitFor();
    await home.getByRole('button', { name: 'Allow' }).click();
    expect(await opening).toHaveProperty('id');
  });

  test('the open page lives through ten crashes during output, with no line lost or doubled', async ({
    page,
    skerry,
  }) => {
    // Each line typed starts a burst of twenty numbers, ten to a row so that all of them stay on the screen.
    const command = `stty -echo; echo go; while read; do for i in {1..20}; do printf '%-10s' $((++n)); sleep 0.02; done; done`;
    const { id } = await skerry.call('terminal.open', { command });
    await openCanvas(page, skerry);
    const card = cardOf(page, id);
    await expect.poll(() => rowsOf(card)).toContain('go');
    let loads = 0;
    page.on('load', () => loads++);
    const numbers = async () => (await rowsOf(card)).join(' ').match(/\d+/g)?.map(Number) ?? [];

    for (let crashes = 1; crashes <= 10; crashes++) {
      await skerry.call('terminal.write', { id, data: '\r' });
      await skerry.crash();
      await expect.poll(numbers).toEqual(Array.from({ length: crashes * 20 }, (_, index) => index + 1));
    }

    await card.click();
    await page.keyboard.press('Enter');
    await expect.poll(numbers).toHaveLength(220);
    await skerry.call('terminal.rename', { id, title: 'Survivor' });
    await page.getByRole('article', { name: 'Survivor' }).waitFor();
    expect(loads).toBe(0);
  });
});
