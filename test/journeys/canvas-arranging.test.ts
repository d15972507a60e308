import { expect } from 'vitest';
import { cardOf, drag, openCanvas } from '../harness/browser.ts';
import { test } from '../harness/page-fixtures.ts';

const placesOf = (skerry) => async () => (await skerry.call('card.list', {})).cards.map(({ x, y }) => [x, y]);
const focused = (page) => () => page.evaluate(() => document.activeElement.closest('[data-id]')?.dataset.id);

async function addNotes(skerry, ...places) {
  const ids = [];
  for (const [x, y] of places) ids.push((await skerry.call('note.add', { text: `At ${x}`, x, y })).id);
  return ids;
}

async function gripOf(page, id) {
  const { x, y, width } = await page.locator(`[data-id="${id}"] header`).boundingBox();
  return { x: x + width / 2, y: y + 10 };
}

test('a region carries its notes, a drag snaps, and each gesture is one step to undo', async ({ page, skerry }) => {
  const [a, b, loose] = await addNotes(skerry, [0, 0], [312, 0], [100, 400]);
  const region = await skerry.call('region.add', { name: 'Plans', around: [a, b] });
  const places = placesOf(skerry);
  const start = await places();
  await openCanvas(page, skerry);

  await drag(page, await gripOf(page, region.id), { x: 0, y: -120 });
  await expect.poll(async () => (await places())[0][1]).toBeLessThan(-80);
  const [[, top]] = await places();
  expect(await places()).toEqual([
    [0, top],
    [312, top],
    [100, 400],
    [-24, top - 48],
  ]);
  await page.keyboard.press('Control+z');
  await expect.poll(places).toEqual(start);

  await drag(page, await gripOf(page, loose), { x: 216, y: 0 });
  await expect.poll(async () => (await places())[2]).toEqual([312, 400]);
  await page.keyboard.press('Control+z');
  await expect.poll(places).toEqual(start);
  await page.keyboard.press('Control+Shift+z');
  await expect.poll(async () => (await places())[2]).toEqual([312, 400]);
});

test('a band selects, the menu tidies and removes, and the toast brings back', async ({ page, skerry }) => {
  const [a] = await addNotes(skerry, [0, 0], [400, 60], [0, 500]);
  const places = placesOf(skerry);
  await openCanvas(page, skerry);
  const grip = await gripOf(page, a);

  await page.keyboard.down('Shift');
  await drag(page, { x: grip.x, y: grip.y - 40 }, { x: 400, y: 200 });
  await page.keyboard.up('Shift');
  await page.mouse.click(grip.x, grip.y, { button: 'right' });
  await page.getByRole('menuitem', { name: 'Tidy up' }).click();
  await expect.poll(places).toEqual([
    [0, 0],
    [312, 0],
    [0, 500],
  ]);

  await page.keyboard.press('Delete');
  await expect.poll(places).toEqual([[0, 500]]);
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect.poll(places).toEqual([
    [0, 0],
    [312, 0],
    [0, 500],
  ]);
});

test('the keyboard alone moves between terminals, searches them, and writes a note in a region', async ({
  page,
  skerry,
}) => {
  const left = await skerry.call('terminal.open', { command: 'echo the needle; cat -v', title: 'Left' });
  const right = await skerry.call('terminal.open', { command: 'cat -v', title: 'Right' });
  await openCanvas(page, skerry);
  await cardOf(page, right.id).waitFor();
  const { keyboard } = page;
  const inTerminal = () => page.evaluate(() => document.activeElement.ariaLabel === 'Terminal input');

  async function choose(query, option) {
    await keyboard.press('Control+Shift+K');
    await page.getByRole('combobox').and(page.locator(':focus')).waitFor();
    await keyboard.type(query);
    await page.locator('[role=option][data-highlighted]', { hasText: option }).waitFor();
    await keyboard.press('Enter');
  }

  await choose('needle', 'the needle');
  await expect.poll(focused(page)).toBe(left.id);
  await page
    .getByRole('search')
    .getByText(/^\d of \d$/)
    .waitFor();
  await keyboard.press('Escape');
  await expect.poll(inTerminal).toBe(true);
  await keyboard.press('Alt+Shift+ArrowRight');
  await expect.poll(focused(page)).toBe(right.id);
  await expect.poll(inTerminal).toBe(true);
  for (const key of ['Shift+T', 'f', 'Control+k', 'Enter']) await keyboard.press(key);
  await expect.poll(() => skerry.read(right.id)).toContain('Tf^K');

  await keyboard.press('Shift+Escape');
  await keyboard.press('Shift+R');
  await page.getByLabel('Region name').and(page.locator(':focus')).waitFor();
  await keyboard.type('Side work\n');
  await choose('new note', 'New note');
  await page.getByLabel('Note text').and(page.locator(':focus')).waitFor();
  await keyboard.type('Ask finance');
  await keyboard.press('Escape');
  await expect.poll(async () => (await skerry.call('note.list', {})).notes).toMatchObject([{ text: 'Ask finance' }]);
  expect((await skerry.call('region.list', {})).regions).toMatchObject([
    { name: 'Side work', cards: [right.id, expect.any(String)] },
  ]);

  await choose('left', 'Left');
  await expect.poll(inTerminal).toBe(true);
  await choose('rename', 'Rename');
  await page.getByLabel('Title').and(page.locator(':focus')).waitFor();
  await keyboard.type('Renamed\n');
  await page.getByRole('article', { name: 'Renamed' }).waitFor();

  await choose('renamed', 'Renamed');
  await expect.poll(inTerminal).toBe(true);
  await keyboard.press('Shift+Escape');
  await keyboard.press('F2');
  await page.getByLabel('Title').and(page.locator(':focus')).waitFor();
  await keyboard.type('Again\n');
  await page.getByRole('article', { name: 'Again' }).waitFor();
});

test('panning and dragging render no card again', async ({ page, skerry }) => {
  const [note] = await addNotes(skerry, [0, -300]);
  const { id } = await skerry.call('terminal.open', { command: 'cat' });
  await openCanvas(page, skerry);
  const card = cardOf(page, id);
  // React keeps an element's props on it, and each render makes them anew.
  const propsOf = () =>
    card.evaluateHandle((element) => Object.entries(element).find(([key]) => key.startsWith('__reactProps'))[1]);
  const [before, box, start] = [await propsOf(), await card.boundingBox(), await placesOf(skerry)()];

  await drag(page, await gripOf(page, note), { x: 200, y: 0 });
  await expect.poll(placesOf(skerry)).not.toEqual(start);
  await page.mouse.move(1500, 500);
  await page.mouse.wheel(0, 100);
  await expect.poll(async () => (await card.boundingBox()).y).toBeLessThan(box.y);
  expect(await before.evaluate((props, now) => props === now, await propsOf())).toBe(true);
});

test('a note is saved during typing that never pauses, and as its page goes', async ({ page, skerry }) => {
  const text = async () => (await skerry.call('card.list', {})).cards[0].text;
  await page.clock.install();
  await openCanvas(page, skerry);
  await page.keyboard.press('Shift+S');
  await page.locator('[data-id] textarea:focus').waitFor();
  await page.clock.pauseAt(Date.now() + 60_000);
  for (const key of 'Buy milk') {
    await page.keyboard.type(key);
    await page.clock.runFor(200);
  }
  await expect.poll(text).toMatch(/^Buy m/);

  await page.keyboard.type(' and tea');
  await page.reload();
  await expect.poll(text).toBe('Buy milk and tea');

  await page.clock.resume();
  await page.locator('[data-id] textarea').focus();
  await page.clock.pauseAt(Date.now() + 120_000);
  await page.keyboard.press('Control+End');
  await page.keyboard.type(' today');
  await page.close();
  await expect.poll(text).toBe('Buy milk and tea today');
});
