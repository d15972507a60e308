import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { cardOf, openCanvas, rowsOf } from '../harness/browser.ts';
import { hold } from '../harness/model/script.ts';
import { test } from '../harness/page-fixtures.ts';

const statusOf = (card) => () => card.locator('header .status').textContent();

describe('Claude Code on the canvas', () => {
  test('is launched from the dialog; Allow runs its command and Deny does not', async ({ page, skerry, model }) => {
    const thinking = hold();
    model.script(
      'Make a file',
      thinking.before({ shell: 'touch allowed.txt' }),
      { shell: 'touch denied.txt' },
      { say: 'Finished.' },
    );
    await openCanvas(page, skerry);
    await page.getByRole('button', { name: 'Start an agent' }).click();

    const dialog = page.getByRole('dialog', { name: 'New agent' });
    const folder = dialog.getByRole('combobox', { name: 'Folder' });
    await folder.fill('~/nowhere');
    await folder.press('Enter');
    expect(await dialog.getByRole('alert').textContent()).toContain('nowhere');
    await folder.fill('~/code/s');
    await page.getByRole('option', { name: '~/code/shop' }).click();
    await dialog.getByLabel('Prompt').fill('Make a file');
    await page.keyboard.press('Enter');

    const card = page.getByRole('article');
    await expect.poll(statusOf(card)).toBe('Working');
    const [before] = (await skerry.call('terminal.list', {})).terminals;
    thinking.release();
    await expect.poll(statusOf(card)).toBe('Needs you');
    const request = card.getByRole('region', { name: 'Request' });
    expect(await request.locator('pre').textContent()).toBe('touch allowed.txt');
    expect(await request.textContent()).toContain('Wants to run, in ~/code/shop');
    expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe('Terminal input');
    expect(existsSync(join(skerry.project, 'allowed.txt'))).toBe(false);
    await request.getByRole('button', { name: 'Allow' }).click();
    await expect.poll(() => existsSync(join(skerry.project, 'allowed.txt'))).toBe(true);

    await request.getByText('touch denied.txt').click();
    await request.getByRole('button', { name: 'Deny', disabled: false }).waitFor();
    await page.keyboard.press('n');
    await expect.poll(statusOf(card)).toMatch(/Done|Idle/);
    expect(existsSync(join(skerry.project, 'denied.txt'))).toBe(false);
    expect((await skerry.call('terminal.list', {})).terminals).toMatchObject([
      { cols: before.cols, rows: before.rows },
    ]);
  });

  test('has its questions answered on the card', async ({ page, skerry, model }) => {
    const ask = (question, labels, multiSelect) => ({
      question,
      header: 'Choice',
      multiSelect,
      options: labels.map((label) => ({ label, description: `Use ${label}` })),
    });
    const questions = [
      ask('Which sizes?', ['Small', 'Medium', 'Large'], true),
      ask('Which colour?', ['Red', 'Blue'], false),
    ];
    const prompt = model.script('Ask me', { tool: 'AskUserQuestion', input: { questions } }, { say: 'Noted.' });
    await openCanvas(page, skerry);
    const { id } = await skerry.call('agent.launch', { provider: 'claude', cwd: skerry.project, prompt });

    const card = cardOf(page, id);
    await card.getByRole('checkbox', { name: 'Large' }).check();
    await card.getByRole('checkbox', { name: 'Small' }).check();
    await card.getByRole('group', { name: 'Which colour?' }).getByRole('textbox').fill('Navy, if you can');
    await card.getByRole('button', { name: 'Answer' }).click();

    await expect.poll(async () => (await rowsOf(card)).join('\n')).toContain('Noted.');
    expect(model.results(prompt)[0]).toContain('Small, Large');
    expect(model.results(prompt)[0]).toContain('Navy, if you can');
  });
});
