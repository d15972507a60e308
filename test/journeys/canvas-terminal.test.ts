import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { cardOf, cellOf, launchBrowser, newPage, openCanvas, rowsOf, startAt } from '../harness/browser.ts';
import { test } from '../harness/page-fixtures.ts';
import { run } from '../harness/skerry.ts';
import { numbers, open } from '../harness/terminals.ts';

const textOf = (card) => async () => (await rowsOf(card)).join('\n').trimEnd();
const sizeOf = async (skerry) => (await skerry.call('terminal.list', {})).terminals[0];

/** Shows the terminals two to a row, to the right of Home. */
async function show(page, skerry, ids: string[], zoom: number) {
  const places = ids.map((id, index) => ({ id, x: (index % 2) * 830, y: Math.floor(index / 2) * 590 }));
  await skerry.call('card.place', { places });
  await startAt(page, { x: 420, y: 70, zoom });
  await openCanvas(page, skerry);
  return ids.map((id) => cardOf(page, id));
}

test.for([0.6, 1.5])('the first double click selects its word at zoom %d', async (zoom, { page, skerry }) => {
  const id = await open(
    skerry,
    String.raw`printf '\e[19;68Habove\e[20;63Hleft chosen right\e[21;68Hbelow'; cat`,
    'below',
  );
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const [card] = await show(page, skerry, [id], zoom);
  await expect.poll(textOf(card)).toContain('chosen');
  if (zoom < 1) expect(await page.locator('.xterm').count()).toBe(0);
  await page.mouse.dblclick(...(await cellOf(card, 70, 20)));
  await card.locator('.xterm-selection > div').first().waitFor();
  await page.keyboard.press('Control+Shift+C');
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('chosen');
});

test('vim, less, htop and tmux take the mouse and keys after a reload and a crash', async ({ page, skerry }) => {
  writeFileSync(join(skerry.project, 'text'), numbers(200).join(' 日本 😀 end\n'));
  const socket = join(skerry.root, 'tmux');
  const tmuxCommand = `tmux -u -S ${socket} -f /dev/null`;
  const ids = [
    await open(skerry, `vim -u NONE -N -n --cmd 'set enc=utf-8 mouse=a ttymouse=sgr ruler' text`, 'end'),
    await open(skerry, 'LESSCHARSET=utf-8 less text', 'end'),
    await open(skerry, 'htop -p $$', 'Quit'),
    await open(
      skerry,
      String.raw`${tmuxCommand} new cat \; set mouse on \; split -h cat \; set status-right 'pane #P'`,
      'pane 1',
    ),
  ];
  try {
    const [vim, less, htop, tmux] = await show(page, skerry, ids, 0.6);
    await skerry.crash();
    await page.reload();
    for (const card of [vim, less]) await expect.poll(() => rowsOf(card)).toContain('7 日本 😀 end');

    await expect.poll(textOf(tmux)).toContain('pane 1');
    await expect.poll(textOf(htop)).toContain('Quit');

    await page.mouse.click(...(await cellOf(vim, 14, 12)));
    await expect.poll(textOf(vim)).toMatch(/12,\d+-14/);
    await page.mouse.click(...(await cellOf(tmux, 5, 5)));
    await expect.poll(textOf(tmux)).toContain('pane 0');
    await page.mouse.click(...(await cellOf(htop, 4, 30)));
    await expect.poll(textOf(htop)).toContain('CPU usage bar');
    await less.click();
    await page.keyboard.type('100g');
    await expect.poll(async () => (await rowsOf(less))[0]).toBe('100 日本 😀 end');

    await skerry.crash();
    for (const [index, card] of [vim, less].entries())
      await expect.poll(textOf(card)).toBe(await skerry.read(ids[index]));
  } finally {
    await run(['tmux', '-S', socket, 'kill-server']);
  }
});

test('a spinner goes off screen and returns; scrolling reaches line 1, with no line twice', async ({
  page,
  skerry,
}) => {
  const id = await open(
    skerry,
    String.raw`seq 500; while :; do printf '\r\e[Kspin %s' $((++n)); sleep 0.05; done`,
    'spin',
  );
  const [card] = await show(page, skerry, [id], 0.6);
  const turns = async () => Number(/spin (\d+)/.exec(await textOf(card)())?.[1] ?? 0);
  await expect.poll(turns).toBeGreaterThan(0);
  await page.mouse.move(1300, 700);
  await page.mouse.wheel(0, 2000);
  await expect.poll(textOf(card)).toBe('');
  await page.mouse.wheel(0, -2000);
  await expect.poll(turns).toBeGreaterThan(0);
  await expect.poll(turns).toBeGreaterThan(await turns());

  await card.click();
  await card.locator('.xterm.shown').waitFor();
  const tops = [];
  while (tops.at(-1) !== 1) {
    const before = (await rowsOf(card))[0];
    await expect
      .poll(() => page.keyboard.press('Shift+PageUp').then(async () => (await rowsOf(card))[0]))
      .not.toBe(before);
    const rows = await rowsOf(card);
    tops.push(Number(rows[0]));
    expect(rows).toEqual(numbers(500).slice(tops.at(-1) - 1, tops.at(-1) + 29));
  }
  expect(tops).toEqual(tops.toSorted((a, b) => b - a));
});

test('search reaches through all the history', async ({ page, skerry }) => {
  const id = await open(skerry, 'echo first Needle; seq 20000; echo last needle; cat', 'last');
  const [card] = await show(page, skerry, [id], 1);
  await card.click();
  await page.keyboard.press('Control+Shift+F');
  await card.getByRole('search').getByRole('textbox').fill('needle');
  await card.getByText('2 of 2').waitFor();
  await page.keyboard.press('Enter');
  await card.getByText('1 of 2').waitFor();
  await expect.poll(() => rowsOf(card)).toContain('first Needle');
  await page.keyboard.press('Escape');
  await page.keyboard.type('typed');
  await expect.poll(() => rowsOf(card)).toContain('typed');
});

test('watching keeps the size; typing and a new font set it; the menu switches restoring', async ({ page, skerry }) => {
  const id = await open(skerry, 'echo ready; cat', 'ready', { cols: 200, rows: 50 });
  const [card] = await show(page, skerry, [id], 1);
  await card.click();
  await expect.poll(() => rowsOf(card)).toHaveLength(50);
  expect(await sizeOf(skerry)).toMatchObject({ cols: 200, rows: 50 });
  await page.keyboard.type('a');
  await expect.poll(() => sizeOf(skerry)).toMatchObject({ cols: 100, rows: 30 });
  await skerry.call('settings.set', { key: 'fontSize', value: 26 });
  await expect.poll(() => sizeOf(skerry)).toMatchObject({ cols: 50 });

  await card.getByRole('button', { name: 'Card menu' }).click();
  await page.getByRole('menuitem', { name: 'Forget after a reboot' }).click();
  await expect.poll(() => sizeOf(skerry)).toMatchObject({ restore: false });
});

test('WebGL is used on a graphics card, and the DOM when its context is lost', async ({ skerry }) => {
  const browser = await launchBrowser(['--use-angle=swiftshader', '--enable-unsafe-swiftshader']);
  onTestFinished(() => browser.close());
  const { page, faults } = await newPage(browser);
  const [card] = await show(page, skerry, [await open(skerry, 'echo ready; cat', 'ready')], 1);
  await card.locator('.xterm.shown .xterm-rows').waitFor();

  // The software renderer now passes for a real one.
  await page.addInitScript(`{
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
      const context = getContext.call(this, kind, { ...options, failIfMajorPerformanceCaveat: false });
      if (options?.failIfMajorPerformanceCaveat) context.getParameter = () => 'A graphics card';
      else if (kind === 'webgl2') window.gl = context;
      return context;
    };
  }`);
  await page.reload();
  await card.locator('.xterm.shown').waitFor();
  expect(await card.locator('.xterm-rows').count()).toBe(0);
  const before = await card.locator('.xterm-screen').boundingBox();
  await page.evaluate(`gl.getExtension('WEBGL_lose_context').loseContext()`);
  await card.locator('.xterm-rows').getByText('ready').waitFor();
  expect((await card.locator('.xterm-screen').boundingBox()).width).toBeCloseTo(before.width, -1);
  expect(faults).toEqual([]);
});

test("the page's memory after three rounds of closing cards is that of the first", async ({ page, skerry }) => {
  await startAt(page, { x: 420, y: 70, zoom: 0.5 });
  await open(skerry, 'cat').then((id) => skerry.call('card.place', { id, x: 0, y: -2000 }));
  await openCanvas(page, skerry);
  const inspector = await page.context().newCDPSession(page);

  async function round() {
    const ids = [];
    while (ids.length < 60) ids.push(await open(skerry, `yes ${'x'.repeat(99)} | head -10000; echo filled; cat`));
    const box = (index) => ({ x: (index % 6) * 330, y: Math.floor(index / 6) * 210, width: 320, height: 200 });
    await skerry.call('card.place', { places: ids.map((id, index) => ({ id, ...box(index) })) });
    for (const card of ids.slice(0, 6).map((id) => cardOf(page, id))) {
      await card.click();
      await expect.poll(() => card.locator('.xterm-rows').textContent()).toContain('filled');
    }
    await page.mouse.click(1580, 500);
    await Promise.all(ids.map((id) => skerry.call('terminal.remove', { id })));
    await expect.poll(() => page.getByRole('article').count()).toBe(1);
    await inspector.send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize } = await inspector.send('Runtime.getHeapUsage');
    return usedSize + backingStorageSize;
  }

  const first = await round();
  await round();
  // Compiled code still grows a little. The six emulators of one round alone would be more.
  expect((await round()) - first).toBeLessThan(3e6);
}, 120_000);
