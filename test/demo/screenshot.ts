/** `npm run screenshot`: takes the docs' pictures from the demo. */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { launchBrowser, newPage, openCanvas, openIsland } from '../harness/browser.ts';
import { answerPairing, makeCertificate, openPhone, startProxy } from '../harness/phone.ts';
import { ROOT } from '../harness/sandbox.ts';
import { openDemo } from './workspace.ts';

const PHONE = { width: 540, height: 1100, gap: 24 };

/** The inbox, a chat and a terminal, side by side. */
async function picturePhone(skerry, agent) {
  const certificate = makeCertificate(skerry.root);
  const [proxy, phone] = await Promise.all([startProxy(certificate), openPhone(certificate)]);
  const grants = ['watch', 'answer', 'type', 'launch'];
  const { links, port } = await skerry.call('device.pair', { addresses: [proxy.origin], port: 0, grants });
  proxy.port = port;
  await phone.page.goto(links[0]);
  await phone.page.getByRole('button', { name: 'Pair' }).tap();
  await answerPairing(skerry);
  await phone.page.getByRole('heading', { name: 'Inbox' }).waitFor();

  const { width, height, gap } = PHONE;
  const screens = [];
  for (const hash of ['', `agent/${agent.id}`, `terminal/${agent.terminalId}`]) {
    await phone.page.evaluate((next) => (location.hash = next), hash);
    await sleep(1200);
    const input = await sharp(await phone.page.screenshot())
      .resize(width, height)
      .toBuffer();
    screens.push({ input, left: screens.length * (width + gap), top: 0 });
  }
  await sharp({ create: { width: 3 * width + 2 * gap, height, channels: 4, background: '#0000' } })
    .composite(screens)
    .png({ palette: true })
    .toFile(join(ROOT, 'docs/phone.png'));
  await phone.browser.close();
  proxy.close();
}

const [{ skerry, task, close }, browser] = await Promise.all([openDemo({ isBrief: true }), launchBrowser()]);
try {
  const { agents } = await skerry.call('agent.list', {});
  const [fixer, , watcher, cleaner] = agents;
  await Promise.all([fixer, watcher, cleaner].map(({ id }) => skerry.call('agent.wait', { id })));

  const { page } = await newPage(browser, { viewport: { width: 1920, height: 1200 } });
  await openCanvas(page, skerry);
  await sleep(2000);
  await page.screenshot({ path: join(ROOT, 'docs/canvas.png') });
  await picturePhone(skerry, cleaner);

  for (const { id } of agents) await skerry.call('agent.remove', { id });
  const { page: small } = await newPage(browser, { viewport: { width: 720, height: 560 }, deviceScaleFactor: 1.5 });
  const island = await openIsland(small, skerry);
  await island.hover();
  await island.getByRole('button', { name: 'Chat' }).click();
  await skerry.call('lead.start', { provider: 'claude', prompt: task });
  for (const name of ['Codex', 'Claude Code']) {
    await island.getByText(`Wants to start ${name}`).waitFor();
    await island.getByRole('button', { name: /^Allow/ }).click();
  }
  await island.getByText('I will go on when you answer.').waitFor();
  await small.mouse.move(0, 0);
  await sleep(1000);
  await small.screenshot({ path: join(ROOT, 'docs/island.png') });
} finally {
  await Promise.all([browser.close(), close()]);
}
