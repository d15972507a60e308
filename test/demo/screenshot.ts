/** `npm run screenshot`: takes the README's picture from the demo. */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser, newPage, openCanvas } from '../harness/browser.ts';
import { ROOT } from '../harness/sandbox.ts';
import { openDemo } from './workspace.ts';

const [{ skerry, close }, browser] = await Promise.all([openDemo(), launchBrowser()]);
try {
  const { agents } = await skerry.call('agent.list', {});
  const [fixer, , watcher, cleaner] = agents;
  await Promise.all([fixer, watcher, cleaner].map(({ id }) => skerry.call('agent.wait', { id })));
  // Four cards fill the picture, and stay readable.
  const { terminals } = await skerry.call('terminal.list', {});
  await skerry.call('terminal.remove', { id: terminals.find(({ title }) => title === 'Your shell').id });
  await skerry.call('note.remove', { id: (await skerry.call('note.list', {})).notes[0].id });

  const { page } = await newPage(browser, { viewport: { width: 1920, height: 1200 } });
  await openCanvas(page, skerry);
  await sleep(2000);
  await page.screenshot({ path: join(ROOT, 'docs/canvas.png') });
} finally {
  await Promise.all([browser.close(), close()]);
}
