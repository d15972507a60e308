/** `npm run screenshot`: takes the README's picture from the demo. */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser, newPage, openCanvas } from '../harness/browser.ts';
import { ROOT } from '../harness/sandbox.ts';
import { openDemo } from './workspace.ts';

const [{ skerry, close }, browser] = await Promise.all([openDemo(), launchBrowser()]);
try {
  const { agents } = await skerry.call('agent.list', {});
  await Promise.all([agents[0], agents[2]].map(({ id }) => skerry.call('agent.wait', { id })));
  const item = (await skerry.call('inbox.list', {})).items.find(({ agentId }) => agentId === agents[2].id);
  await skerry.call('inbox.answer', { id: item.id, answer: 'allow' });
  await skerry.call('agent.wait', { id: agents[2].id });
  await skerry.call('terminal.remove', {
    id: (await skerry.call('terminal.list', {})).terminals.find(({ title }) => title === 'Your shell').id,
  });

  const { page } = await newPage(browser, { viewport: { width: 1920, height: 1200 } });
  await openCanvas(page, skerry);
  await sleep(2000);
  await page.screenshot({ path: join(ROOT, 'docs/canvas.png') });
} finally {
  await Promise.all([browser.close(), close()]);
}
