/** A piece of work from start to end, with the keyboard alone. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openCanvas, openIsland } from '../harness/browser.ts';
import { test } from '../harness/page-fixtures.ts';
import { createRepository, writeFiles } from '../harness/repository.ts';

function keyboardOf(page) {
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const isOn = (role: string, name: string | RegExp) =>
    page.getByRole(role, { name }).and(page.locator(':focus')).waitFor();
  return {
    press,
    isOn,
    async choose(query: string) {
      await press('Control+Shift+K');
      await isOn('combobox', 'Search');
      await page.keyboard.type(query);
      await page.locator('[role=option][data-highlighted]', { hasText: query }).waitFor();
      await press('Enter');
    },
    async tabTo(name: string) {
      const target = page.getByRole('button', { name }).and(page.locator(':focus'));
      for (let presses = 0; presses < 20 && (await target.count()) === 0; presses++) await press('Tab');
      await isOn('button', name);
    },
    /** A request is deaf at first. */
    async allow() {
      await page.locator('.request:focus [aria-keyshortcuts=Y][aria-disabled=false]').waitFor();
      await press('y');
    },
  };
}

test('an agent is started, answered and read on the canvas, and its work is landed from the island', async ({
  skerry,
  model,
  page,
}) => {
  const { press, isOn, choose, tabTo, allow } = keyboardOf(page);
  createRepository(skerry, { 'README.md': 'A garden\n' });
  await skerry.call('folder.open', { path: skerry.project });
  const prompt = model.script(
    'plant two',
    { say: 'First a marigold.', shell: 'touch marigold.txt' },
    { shell: 'touch aster.txt' },
    { say: 'Both are in.' },
  );

  await openCanvas(page, skerry);
  await press('Shift+A');
  await isOn('textbox', 'Prompt');
  await page.keyboard.type(prompt);
  while (!(await page.getByRole('radio', { name: 'This folder' }).evaluate((radio) => radio.matches(':focus'))))
    await press('Shift+Tab');
  await press('ArrowRight', 'Enter');
  await page.getByRole('region', { name: 'Request' }).waitFor();
  await press('Control+Shift+Space');
  await allow();
  await page.locator('[data-id] :focus').waitFor();

  await page.getByRole('region', { name: 'Request' }).getByText('touch aster.txt').waitFor();
  await choose('First a marigold');
  await isOn('textbox', 'Message');
  await page.getByRole('log').getByText('First a marigold.').waitFor();
  await choose('Settings');
  await page.getByRole('dialog', { name: 'Settings' }).waitFor();
  await press('Escape');
  await isOn('textbox', 'Message');

  const island = await openIsland(page, skerry);
  await island.getByText('touch aster.txt').waitFor();
  await press('Control+Alt+Space');
  await allow();
  await island.getByText('Nothing needs you.').waitFor();
  await press('Escape', 'Control+Alt+Space');
  await tabTo('plant two');
  await press('Enter');
  await island.getByText('Both are in.').waitFor();
  await island.getByRole('button', { name: '2 files' }).waitFor();
  await tabTo('2 files');
  await press('Enter');
  await island.getByRole('toolbar').waitFor();
  await tabTo('Merge…');
  await press('Enter');
  await isOn('radio', 'Keep its commits');
  await press('Enter');
  await page.locator('.island :focus').waitFor();
  expect(existsSync(join(skerry.project, 'aster.txt'))).toBe(true);
});

test('a search leads to a line far back in a terminal, and a workflow is planned, run and answered', async ({
  skerry,
  page,
}) => {
  const { press, isOn, choose, tabTo } = keyboardOf(page);
  writeFiles(skerry.project, { 'go.js': "return `You said ${await ask('Go?', ['Yes', 'No'])}`;" });
  const { id } = await skerry.call('terminal.open', { cwd: skerry.project, command: 'seq -f "row %g." 6000; cat' });
  await skerry.call('terminal.wait', { id, text: 'row 6000.' });
  await openCanvas(page, skerry);
  await choose('row 1234.');
  await page.locator('.xterm-rows').getByText('row 1235.').waitFor();

  await choose('Run a workflow');
  await isOn('textbox', 'Script');
  await expect.poll(() => page.getByLabel('Folder').inputValue()).toBe('~/code/shop');
  await page.keyboard.type('go.js\n');
  await page.getByText('It would run 1 step').waitFor();
  await tabTo('Run');
  await press('Enter');
  await isOn('article', 'go.js');
  await page.getByRole('article').locator('button[aria-disabled=false]', { hasText: 'Yes' }).waitFor();
  await press('Enter', 'Tab', 'Enter');
  await page.getByText('You said Yes').waitFor();
  await isOn('article', 'go.js');
});
