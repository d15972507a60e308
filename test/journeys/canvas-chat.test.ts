import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { launch } from '../harness/agents.ts';
import { cardOf, openCanvas } from '../harness/browser.ts';
import { hold } from '../harness/model/script.ts';
import { test } from '../harness/page-fixtures.ts';

async function openChat(page, skerry, id: string) {
  await openCanvas(page, skerry);
  const card = cardOf(page, id);
  await card.getByRole('button', { name: 'Chat', exact: true }).click();
  return { card, log: card.getByRole('log'), composer: card.getByRole('textbox', { name: 'Message' }) };
}

test('a whole turn in the chat: Markdown that stays inert, an approval in line, a diff, a queue and an export', async ({
  skerry,
  model,
  page,
}) => {
  const file_path = join(skerry.project, 'total.ts');
  writeFileSync(file_path, 'round each\n');
  const reply = `Now **rounded once**.\n\n| Case | Total |\n| - | - |\n| Two coupons | 44.40 |\n\n<b>raw</b> ![leak](${model.url}/leak.png) [trap](javascript:alert(1)) [docs](https://example.com/)`;
  const turn = hold();
  const edit = { tool: 'Edit', input: { file_path, old_string: 'each', new_string: 'once' } };
  const cue = model.script(
    'Fix the total',
    { say: 'I will read it first.', tool: 'Read', input: { file_path } },
    edit,
    { say: reply, until: turn.until },
  );
  const agent = await launch(skerry);
  const { card, log, composer } = await openChat(page, skerry, agent.id);

  await composer.fill(cue);
  await composer.press('Enter');
  await card.getByRole('button', { name: 'Allow' }).click();
  await composer.fill('Never mind');
  await composer.press('Enter');
  await card.getByRole('button', { name: 'Take back' }).click();
  await expect.poll(async () => (await agent.record()).queued).toBe(0);
  turn.release();

  await log.getByRole('cell', { name: '44.40' }).waitFor();
  expect(await log.locator('img, b').count()).toBe(0);
  expect(await log.getByRole('link').allTextContents()).toEqual(['docs']);
  await log.getByText('Edit', { exact: true }).click();
  await expect.poll(() => log.locator('[data-change="+"]').allTextContents()).toEqual(['+once']);
  await card.getByText(/tokens/).waitFor();

  await card.getByRole('button', { name: 'Card menu' }).click();
  const [saved] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'Export as Markdown' }).click(),
  ]);
  expect(readFileSync(await saved.path(), 'utf8')).toContain('```diff\n-each\n+once\n```');
});

test('Enter on an uncommitted syllable sends nothing, and the whole text goes once', async ({
  skerry,
  model,
  page,
}) => {
  const agent = await launch(skerry);
  const { log, composer } = await openChat(page, skerry, agent.id);
  model.script('안녕', { say: 'Hello.' });
  await composer.focus();
  const input = await page.context().newCDPSession(page);
  await input.send('Input.insertText', { text: '안' });
  await input.send('Input.imeSetComposition', { text: '녕', selectionStart: 1, selectionEnd: 1 });
  await input.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    code: 'Enter',
    windowsVirtualKeyCode: 229,
  });
  await input.send('Input.insertText', { text: '녕' });
  await composer.press('Enter');

  await log.getByText('Hello.').waitFor();
  expect(await log.locator('.chat-prompt').allTextContents()).toEqual(['안녕']);
});

test('an ended agent is continued from its card, and its conversation is offered at a launch', async ({
  skerry,
  model,
  page,
}) => {
  const agent = await launch(skerry, { prompt: model.script('Remember the sheep', { say: 'Remembered.' }) });
  const { card, log } = await openChat(page, skerry, agent.id);
  await log.getByText('Remembered.').waitFor();
  await skerry.call('agent.close', { id: agent.id });
  await card.getByRole('button', { name: 'Continue' }).click();
  await agent.becomes('idle');
  await skerry.call('agent.remove', { id: agent.id });

  await page.getByRole('navigation', { name: 'Dock' }).getByRole('button', { name: 'New agent' }).click();
  await page.getByLabel('Conversation').selectOption({ index: 1 });
  await page.getByRole('button', { name: 'Launch' }).click();
  await page.getByRole('button', { name: 'Chat', exact: true }).click();
  await page.getByRole('log').getByText('Remembered.').waitFor();
});
