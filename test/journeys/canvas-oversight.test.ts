import { describe, expect } from 'vitest';
import { launch } from '../harness/agents.ts';
import { cardOf, openCanvas } from '../harness/browser.ts';
import { hold } from '../harness/model/script.ts';
import { test } from '../harness/page-fixtures.ts';

test('Stop all works from a button and from inside a terminal, and the activity view shows what it refused', async ({
  skerry,
  model,
  page,
}) => {
  const agent = await launch(skerry, { prompt: model.script('think on', { until: hold().until }) });
  const outsider = skerry.as((await skerry.call('link.create', { name: 'Outsider' })).token);
  await agent.becomes('working');
  await openCanvas(page, skerry);
  const resume = page.getByRole('alert').getByRole('button', { name: 'Resume' });

  await page.getByRole('button', { name: 'Stop all' }).click();
  await agent.becomes('idle');
  await expect(outsider('note.add', { text: 'Hello' })).rejects.toMatchObject({ code: 'STOPPED' });
  await resume.click();
  await cardOf(page, agent.id).click();
  await page.keyboard.press('Control+Shift+X');
  await resume.waitFor();

  await page.getByRole('button', { name: 'Activity' }).click();
  await page.getByRole('button', { name: 'Verify' }).click();
  await page.getByText('rows are intact').waitFor();
  await page.getByLabel('Refused only').check();
  await expect
    .poll(() => page.locator('tbody td:not(:first-child)').allTextContents())
    .toEqual(['Outsider', 'note.add', '', 'stopped']);
});

describe('an agent whose CLI has no gate', () => {
  test.override({ clis: ({}, use) => use(['gemini']) });

  test('says so on its card', async ({ skerry, page }) => {
    const { id } = await skerry.call('agent.launch', { provider: 'gemini', cwd: skerry.project });
    await openCanvas(page, skerry);
    await expect.poll(() => cardOf(page, id).textContent()).toContain('No gate');
  });
});
