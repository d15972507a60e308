import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { launch } from '../harness/agents.ts';
import { cardOf, cellOf, openCanvas, rowsOf } from '../harness/browser.ts';
import { test } from '../harness/page-fixtures.ts';
import { open } from '../harness/terminals.ts';

/** Focuses a terminal whose program runs `prelude` and then records its input. */
async function recorder(page, skerry, prelude = ':') {
  const id = await open(skerry, `stty raw -echo onlcr opost; : > typed; ${prelude}; echo ready; cat >> typed`, 'ready');
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await openCanvas(page, skerry);
  const card = cardOf(page, id);
  await card.click();
  await card.locator('.xterm.shown').waitFor();
  return { id, card, typed: () => readFileSync(join(skerry.project, 'typed'), 'utf8') };
}

test.for([
  ['nothing', '', '\r'],
  ['the kitty protocol', String.raw`\e[>1u`, '\x1b[13;2u'],
  ['modifyOtherKeys', String.raw`\e[>4;2m`, '\x1b[27;2;13~'],
])('Shift+Enter, for a program that asked for %s', async ([, asking, sent], { page, skerry }) => {
  const { typed } = await recorder(page, skerry, `printf '${asking}'`);
  for (const key of ['a', 'Shift+Enter', 'b', 'Enter']) await page.keyboard.press(key);
  await expect.poll(typed).toBe(`a${sent}b\r`);
});

test('Shift+Enter is one newline in Claude Code', async ({ page, skerry, model }) => {
  model.script('first', { say: 'Both came.' });
  const agent = await launch(skerry);
  await agent.becomes('idle');
  await openCanvas(page, skerry);
  const card = cardOf(page, agent.id);
  await card.click();
  await card.locator('.xterm.shown').waitFor();
  for (const [word, key] of [
    ['first', 'Shift+Enter'],
    ['second', 'Enter'],
  ]) {
    await page.keyboard.type(word);
    await agent.shows(word);
    await page.keyboard.press(key);
  }
  await agent.shows('Both came.');
  expect(model.promptsBeside('first').filter((prompt) => /first|second/.test(prompt))).toEqual([
    expect.stringContaining('first\nsecond'),
  ]);
});

test('text composed fast arrives once, and Enter on an open syllable submits once', async ({ page, skerry }) => {
  const { typed } = await recorder(page, skerry);
  const ime = await page.context().newCDPSession(page);
  const compose = (text) => ime.send('Input.imeSetComposition', { text, selectionStart: 1, selectionEnd: 1 });
  const commit = (text) => ime.send('Input.insertText', { text });
  const enter = (windowsVirtualKeyCode) =>
    ime.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', code: 'Enter', windowsVirtualKeyCode });
  const syllables = Array.from('한국어입력');
  await Promise.all([
    ...syllables.flatMap((syllable) => [compose('ㅎ'), compose(syllable), commit(syllable)]),
    compose('끝'),
    enter(229),
    commit('끝'),
    enter(13),
  ]);
  await expect.poll(typed).toBe('한국어입력끝\r');
});

test('a paste is one bracketed frame after overflow and a reload; files arrive as paths', async ({ page, skerry }) => {
  const { card, typed } = await recorder(page, skerry, String.raw`printf '\e[?2004h'; seq 9000`);
  await page.reload();
  await page.evaluate(() => navigator.clipboard.writeText('one\ntwo\x1b[201~\x03\nthree'));
  await card.click();
  await page.keyboard.press('Control+Shift+V');
  await expect.poll(typed).toBe('\x1b[200~one\rtwo[201~\rthree\x1b[201~');

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['x'.repeat(5_000_000)], "it's mine.txt"));
    return transfer;
  });
  await card.locator('.terminal-view').dispatchEvent('drop', { dataTransfer });
  await expect.poll(typed).toMatch(/mine\.txt'? \x1b\[201~$/);
  expect(readFileSync(/\/\S+mine\.txt/.exec(typed())[0])).toHaveLength(5_000_000);

  await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(4, 4).getContext('2d').canvas;
    await navigator.clipboard.write([new ClipboardItem({ 'image/png': await canvas.convertToBlob() })]);
  });
  await page.keyboard.press('Control+Shift+V');
  await expect.poll(typed).toMatch(/image\.png'? \x1b\[201~$/);
});

test('a program copies only while focused, and a link shows its target and needs Ctrl', async ({ page, skerry }) => {
  const target = `${skerry.session().url}/real`;
  const link = (address, text) => String.raw`\e]8;;${address}\a${text}\e]8;;\a\n`;
  const copying = String.raw`while read word; do printf '\e]52;c;%s\adid %s\n' $(printf $word | base64) $word; done`;
  const links = `${link(target, 'https://shown.test')}${link('javascript:alert(1)', 'script')}${target}/plain\\n`;
  const id = await open(skerry, `printf '${links}'; ${copying}`, 'plain');
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await openCanvas(page, skerry);
  const card = cardOf(page, id);
  await card.click();
  await card.locator('.xterm.shown').waitFor();
  await page.keyboard.type('café\n');
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(clipboard).toBe('café');
  await page.keyboard.press('Shift+Escape');
  await skerry.call('terminal.write', { id, data: 'unasked\r' });
  await expect.poll(() => rowsOf(card)).toContain('did unasked');
  expect(await clipboard()).toBe('café');

  const shown = () => card.locator('[role=tooltip] > :first-child').allTextContents();
  for (const [row, targets] of [[`${target}/plain`], [], [target]].entries()) {
    await page.mouse.move(...(await cellOf(card, 3, 3 - row)));
    await expect.poll(shown).toEqual(targets);
  }
  const opened = [];
  page.context().on('page', (tab) => opened.push(tab));
  await page.mouse.click(...(await cellOf(card, 3, 1)));
  await page.keyboard.down('Control');
  await page.mouse.click(...(await cellOf(card, 12, 1)));
  await expect.poll(() => opened.map((tab) => tab.url())).toEqual([target]);
});

test("a terminal's keys can be rebound, and the old ones then go to the program", async ({ page, skerry }) => {
  const value = { 'terminal.paste': 'Alt+P', 'terminal.page-up': 'F7', 'terminal.find': 'F3' };
  await skerry.call('settings.set', { key: 'keyBindings', value });
  const { id, card, typed } = await recorder(page, skerry, 'seq 200');
  await page.evaluate(() => navigator.clipboard.writeText('pasted'));
  for (const key of ['Control+Shift+V', 'Shift+PageUp', 'Control+Enter', 'Alt+P']) await page.keyboard.press(key);
  await expect.poll(typed).toBe('\x1b[5;2~\rpasted');
  await page.keyboard.press('F7');
  await expect.poll(() => rowsOf(card)).toContain('150');
  await page.keyboard.press('F3');
  await card.locator('.terminal-find input').press('Escape');

  await skerry.call('terminal.close', { id });
  await card
    .getByText(/Exited|Ended|Closed/)
    .first()
    .waitFor();
  await page.keyboard.press('Control+Enter');
  await expect.poll(async () => (await skerry.call('terminal.list', {})).terminals[0].status).toBe('running');
});

test('a palette is painted and reported alike, and the wheel can be reversed', async ({ page, skerry }) => {
  await skerry.call('settings.set', { key: 'terminalScrollDirection', value: 'reversed' });
  await skerry.call('settings.set', { key: 'terminalPalette', value: 'solarized-light' });
  const { card, typed } = await recorder(page, skerry, String.raw`seq 200; printf '\e]11;?\a\e]4;1;?;196;?\a\e[?996n'`);
  const answers = ['11;rgb:fdfd/f6f6/e3e3', '4;1;rgb:dcdc/3232/2f2f', '4;196;rgb:ffff/0000/0000'];
  await expect.poll(typed).toBe(`${answers.map((answer) => `\x1b]${answer}\x1b\\`).join('')}\x1b[?997;2n`);
  await page.mouse.wheel(0, 300);
  await expect.poll(() => rowsOf(card)).toContain('170');

  await page.reload();
  await page.mouse.move(0, 0);
  await page.getByRole('button', { name: 'Zoom out' }).dblclick();
  const corner = () =>
    card
      .locator('.terminal-picture canvas')
      .evaluate((canvas) => [...canvas.getContext('2d').getImageData(canvas.width - 1, 0, 1, 1).data].join(' '));
  await expect.poll(corner).toBe('253 246 227 255');
  await skerry.call('settings.set', { key: 'terminalPalette', value: 'nord' });
  await expect.poll(corner).toBe('46 52 64 255');
});
