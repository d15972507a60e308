/** The island's page, in Chromium. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { launch } from '../harness/agents.ts';
import { openCanvas, openIsland, startAt } from '../harness/browser.ts';
import { test } from '../harness/page-fixtures.ts';

const HOTKEY = 'Control+Alt+Space';
const PIXEL =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==';

const button = (within, name) => within.getByRole('button', { name, exact: typeof name === 'string' });
const viewOf = (island) => () => island.getAttribute('data-view');

async function write(island, text) {
  await island.getByRole('textbox', { name: 'Message' }).fill(text);
  await island.page().keyboard.press('Enter');
}

test('hover, alerts, the hotkey and Esc open and close it, and it loads no canvas or terminal', async ({
  skerry,
  page,
}) => {
  const scripts = [];
  page.on('response', (response) => response.url().endsWith('.js') && scripts.push(response.text()));
  const island = await openIsland(page, skerry);
  const view = viewOf(island);

  await island.hover();
  await expect.poll(view).toBe('home');
  await page.mouse.move(10, 900);
  await expect.poll(view).toBeNull();

  await island.hover();
  await button(island, 'Limits').click();
  await page.mouse.move(10, 900);
  await page.keyboard.press('Escape');
  await expect.poll(view).toBeNull();

  const ask = (input) => skerry.call('inbox.ask', { prompt: '<b>Which?</b>', ...input });
  const answer = async () => (await skerry.call('inbox.list', { mine: true })).items.at(-1).answer;
  const firsts = {
    confirm: 'Yes',
    choice: { label: 'Yes', description: 'Do it' },
    grid: { label: 'Yes', picture: PIXEL },
  };
  for (const [layout, first] of Object.entries(firsts)) {
    await ask({ options: [first, 'No'] });
    await island.locator(`[data-layout=${layout}]`).getByText('<b>Which?</b>').waitFor();
    expect(await page.evaluate(() => document.activeElement.closest('.island'))).toBeNull();
    await button(island, 'No').click();
    await page.mouse.move(10, 900);
    await expect.poll(view).toBeNull();
    expect(await answer()).toBe('No');
  }

  const { seq } = await skerry.call('workspace.state', {});
  await page.keyboard.press(HOTKEY);
  await expect.poll(view).toBe('limits');
  await page.keyboard.press(HOTKEY);
  await expect.poll(view).toBeNull();
  expect((await skerry.call('workspace.state', {})).seq).toBe(seq);
  expect((await Promise.all(scripts)).join()).not.toMatch(/react-flow__|xterm-viewport/);
});

test('a new agent is started, given a file, followed in steps, and answered in its own terminal', async ({
  skerry,
  model,
  page,
}) => {
  const island = await openIsland(page, skerry);
  await island.hover();
  await button(island, 'Chat').click();
  await button(island, 'New agent').click();
  // Claude Code asks whether it may trust this folder, and gives no signal until it is told.
  await page.getByRole('combobox', { name: 'Folder' }).fill(skerry.tmp);
  await page.getByLabel('Prompt').press('Enter');
  await island.getByText('Answer in the terminal.').waitFor();
  await button(island, 'Show terminal').click();
  await island.getByText('Yes, I trust this folder').first().waitFor({ state: 'attached' });
  const [{ id, terminalId }] = (await skerry.call('agent.list', {})).agents;
  await expect.poll(() => page.evaluate(() => document.activeElement.className)).toContain('xterm');
  if (!/❯ +(1\. )?Yes/.test(await skerry.read(terminalId))) await page.keyboard.press('ArrowDown');
  await expect.poll(() => skerry.read(terminalId)).toMatch(/❯ +(\d\. )?Yes/);
  await page.keyboard.press('Enter');
  await expect.poll(async () => (await skerry.call('agent.wait', { id })).status).toBe('idle');
  await button(island, 'Back to the chat').click();

  await button(island, 'Attach').click();
  await island
    .locator('input[type=file]')
    .setInputFiles({ name: 'a b.txt', mimeType: 'text/plain', buffer: Buffer.from('twelve') });
  await island.getByRole('list', { name: 'Attached files' }).getByText('a b.txt').waitFor();
  const attached = () => /Attached file: (\S+)/.exec(model.promptsBeside('count them').join('\n'))[1];
  const read = () => ({ tool: 'Read', input: { file_path: attached() } });
  await write(
    island,
    model.script('count them', read, { skerry: 'agent_list' }, { skerry: 'workspace_state' }, { say: 'Twelve.' }),
  );
  await button(island, /^Allow/).click();
  await island.getByText('Twelve.').waitFor();
  expect(readFileSync(attached(), 'utf8')).toBe('twelve');

  const steps = island.getByRole('list', { name: 'Steps' }).getByRole('listitem');
  expect(await steps.allTextContents()).toEqual(['Read a_b.txt', 'Checked on the agentsDetails']);
  await button(island, 'Details').click();
  await island.getByText('workspace_state').waitFor();
});

describe('with Claude Code and Codex', () => {
  test.override({ clis: ({}, use) => use(['claude', 'codex']) });

  function scriptTheTeam({ project: cwd }, model) {
    const launching = (provider, title, prompt) => ({
      skerry: 'agent_launch',
      input: { provider, cwd, title, prompt },
    });
    const question = { prompt: 'Cover expired coupons too?', options: ['Cover them', 'Leave them'] };
    model.script('Write the tests', { skerry: 'inbox_ask', input: question }, { say: 'I have asked.' });
    model.script('Cover them', { say: 'The tests cover expired coupons.' });
    model.script('Mend the total', { error: 400, say: 'The model is overloaded.' });
    model.script('Have another go', { say: 'The total is mended.' });

    // The lead's policy, each time that it is woken: steer what has failed, and report once all is done.
    let hasReported = false;
    const children = ([list]) => JSON.parse(list).agents.filter(({ lead }) => !lead);
    const read = (index) => (results) => ({ skerry: 'agent_result', input: { id: children(results)[index].id } });
    function decide(results) {
      const failed = children(results).find(({ status }) => status === 'failed');
      if (failed) return { skerry: 'agent_send', input: { id: failed.id, text: 'Have another go' } };
      const replies = results.slice(1).map((result) => JSON.parse(result).text);
      if (hasReported || !replies.every((reply) => reply.startsWith('The t'))) return { say: 'Not yet.' };
      hasReported = true;
      return { skerry: 'chat_say', input: { text: `All done. ${replies.join(' ')}` } };
    }
    // A lead that has read of the failure by itself is not told of it, so this one looks only once it has been told.
    const isTold = () => model.promptsBeside('Get the coupon').some((text) => text.includes('has failed: '));
    const look = () => (isTold() ? { skerry: 'agent_list' } : { say: 'Not yet.' });
    model.script('[Skerry]', look, read(0), read(1), decide, { say: 'Noted.' });
    return model.script(
      'Get the coupon bug fixed',
      launching('codex', 'Coupon tests', 'Write the tests'),
      launching('claude', 'Fix the total', 'Mend the total'),
      { say: 'I started two agents.' },
    );
  }

  test.for([false, true])(
    'the lead sees a task through, from the island alone (daemon killed: %s)',
    async (crashes, { skerry, model, page }) => {
      const island = await openIsland(page, skerry);
      await page.keyboard.press(HOTKEY);
      await button(island, 'Chat').click();
      await island.getByLabel('Folder').fill('~/code/shop');
      await page.keyboard.press('Enter');
      await island.getByRole('list', { name: 'Projects' }).getByText('~/code/shop').waitFor();
      expect(model.promptsBeside('')).toEqual([]);

      await write(island, scriptTheTeam(skerry, model));
      for (const name of ['Codex', 'Claude Code']) {
        await island.getByText(`Wants to start ${name}`).first().waitFor();
        await button(island, /^Allow/).click();
      }
      await island.getByRole('tab', { name: 'Coupon tests' }).click();
      await island.getByText('I have asked.').waitFor();
      const statuses = async () => (await skerry.call('agent.list', {})).agents.map(({ status }) => status).toSorted();
      await expect.poll(statuses, { timeout: 40_000 }).toEqual(['idle', 'idle', 'needs-you']);
      if (crashes) await skerry.crash();
      await button(island, 'Cover them').click();

      await island.getByRole('tab', { name: /Lead$/ }).click();
      const report = island.getByText('All done. The tests cover expired coupons. The total is mended.');
      // The lead may be woken at any moment, and a message that the crash catches on its way is put to the person.
      async function isReported() {
        const { items } = await skerry.call('inbox.list', {});
        const doubt = crashes && items.find(({ title }) => title.includes('Send it again?'));
        if (doubt) await skerry.call('inbox.answer', { id: doubt.id, answer: 'Send it again' });
        return report.isVisible();
      }
      await expect.poll(isReported).toBe(true);
      const heard = (cue, text) => model.promptsBeside(cue).join('\n').split(text).length - 1;
      expect(heard('Get the coupon', 'has failed: ')).toBe(1);
      expect(heard('The person answered', 'The person answered')).toBe(1);
      await expect.poll(() => heard('Get the coupon', 'unclean stop')).toBe(Number(crashes));

      await openCanvas(page, skerry);
      await expect.poll(() => page.locator('.lineage path').count()).toBe(2);
    },
  );
});

test('on the canvas it opens for a request that is out of sight, and leads to its card', async ({
  skerry,
  model,
  page,
}) => {
  const agent = await launch(skerry);
  await agent.becomes('idle');
  await startAt(page, { x: 9000, y: 9000, zoom: 1 });
  await openCanvas(page, skerry);
  await agent.send(model.script('make a file', { shell: `touch ${join(skerry.project, 'a')}` }));
  const island = page.getByRole('region', { name: 'Island' });
  await button(island, 'Show terminal').click();
  await expect.poll(viewOf(island)).toBeNull();
  await button(page, /^Allow/).click();
  await agent.reply();
});
