/** The person's side: the card, its socket, and the view that an MCP host embeds. */
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { routes } from '../../src/contract/routes.ts';
import { cardOf, openCanvas } from '../harness/browser.ts';
import { failure, linkTo, startDesktop } from '../harness/desktops.ts';
import { connectMcp, ERAS, overStdio } from '../harness/mcp.ts';
import { test } from '../harness/page-fixtures.ts';

test('the card only shows until the person takes over, and marks a stale picture', async ({ skerry, page }) => {
  const { id, call, look, x } = await startDesktop(skerry);
  await call('desktop.open', { command: 'mousepad' });
  const agent = await linkTo(skerry, 'Ann');
  await agent('desktop.look', { id });
  await agent('desktop.act', { id, steps: [1, 3].map((at) => ({ do: 'move', x: at, y: at })) });
  await openCanvas(page, skerry);
  await page.getByRole('button', { name: 'Show all cards' }).click();
  const card = cardOf(page, id);
  const isFresh = (wanted: boolean) => card.locator(`[data-fresh="${wanted}"]`).waitFor();
  await isFresh(true);
  await card.getByText('Ann · move ×2').waitFor();

  await card.locator('.desktop-stage').click();
  await card.getByRole('button', { name: 'Take over' }).click();
  const controls = card.getByRole('textbox');
  await controls.waitFor();
  expect(await x.pointer()).toEqual([3, 3]);
  await controls.click();
  await page.keyboard.type('wrong');
  await page.keyboard.press('Control+a');
  await page.keyboard.type('Mine é');
  await page.keyboard.insertText('你好');
  await expect.poll(look).toContain('="Mine é你好"');
  const [left, top] = await x.pointer();
  expect(Math.hypot(left - 640, top - 400)).toBeLessThan(5);

  const { workerPid } = await call('desktop.status');
  process.kill(workerPid, 'SIGSTOP');
  await card.getByText('Stale picture').waitFor();
  await page.keyboard.type('lost');
  process.kill(workerPid, 'SIGKILL');
  await isFresh(true);

  // Handing back lets go of a button, and an agent must look before it acts on what the person left.
  await page.mouse.down();
  await expect.poll(x.held).toMatchObject({ buttons: 1 });
  await skerry.call('control.release', { resource: id });
  await expect.poll(x.held).toMatchObject({ buttons: 0 });
  expect((await failure(agent('desktop.act', { id, steps: [{ do: 'type', text: 'x' }] }))).code).toBe('STALE');
  expect(await look()).toContain('="Mine é你好"');
});

test('the socket refuses input with an old lease or picture', async ({ skerry }) => {
  const { id, x } = await startDesktop(skerry);
  const socket = new WebSocket(`ws+unix:${skerry.session().socket}:${routes.screen(id)}`);
  onTestFinished(() => socket.close());
  async function next(field: string) {
    for (;;) {
      const [data, isBinary] = await once(socket, 'message');
      if (!isBinary && field in JSON.parse(data)) return JSON.parse(data)[field];
    }
  }
  const move = (lease: number, beat: number, to: number) =>
    socket.send(JSON.stringify({ lease, beat, input: { type: 'pointer', x: to, y: to, buttons: 0, modifiers: [] } }));
  const take = async () => (await skerry.call('control.take', { resource: id })).lease;

  const old = await take();
  await skerry.call('control.release', { resource: id });
  const lease = await take();
  move(old, await next('beat'), 1);
  expect(await next('refused')).toContain('You no longer drive');
  move(lease, (await next('beat')) - 10_000, 2);
  expect(await next('refused')).toContain('The picture is stale');
  expect(await x.pointer()).toEqual([640, 400]);
  move(lease, await next('beat'), 3);
  await expect.poll(x.pointer).toEqual([3, 3]);
});

test('show_screen gives a host a live view, which can stop agents and cannot resume them', async ({ skerry, page }) => {
  const { id } = await startDesktop(skerry);
  async function connect(options) {
    const client = await connectMcp(overStdio(skerry), options);
    onTestFinished(() => client.close());
    return { client, tools: new Map((await client.listTools()).tools.map((tool) => [tool.name, tool])) };
  }
  const capabilities = { extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } } };
  for (const era of ERAS) {
    expect((await connect({ era })).tools.has('show_screen')).toBe(false);
    expect((await connect({ era, capabilities })).tools.has('show_screen')).toBe(true);
  }
  const { client, tools } = await connect({ capabilities });
  expect(tools.get('screen_frame')._meta.ui.visibility).toEqual(['app']);
  const shown = await client.callTool({ name: 'show_screen', arguments: {} });
  expect(shown.structuredContent).toEqual({ id, summary: 'Desktop', mayStop: true });
  const [{ text: html }] = (await client.readResource({ uri: tools.get('show_screen')._meta.ui.resourceUri })).contents;

  await page.exposeFunction('callTool', (params) => client.callTool(params));
  await page.evaluate(
    ([srcdoc, result]) => {
      const frame = Object.assign(document.createElement('iframe'), {
        srcdoc,
        width: '800',
        height: '600',
        sandbox: 'allow-scripts',
      });
      const send = (message) => frame.contentWindow.postMessage({ jsonrpc: '2.0', ...message }, '*');
      addEventListener('message', ({ data: { id: key, method, params } }) => {
        if (method === 'ui/initialize') send({ id: key, result: { hostContext: {} } });
        if (method === 'ui/notifications/initialized') send({ method: 'ui/notifications/tool-result', params: result });
        if (method === 'tools/call') globalThis.callTool(params).then((reply) => send({ id: key, result: reply }));
      });
      document.body.append(frame);
    },
    [html, shown],
  );
  const view = page.frameLocator('iframe');
  await expect.poll(() => view.getByRole('img').evaluate((image) => image.naturalWidth)).toBe(1024);
  await view.getByRole('button', { name: 'Stop all' }).click();
  await view.getByText('agents are stopped').waitFor();

  for (const call of [{ name: 'control_resume' }, { name: 'action_call', arguments: { name: 'control.resume' } }])
    expect((await client.callTool(call)).content[0].text).toContain('FORBIDDEN');
  expect((await skerry.call('workspace.state', {})).stopped).toBeDefined();
  await page.goto('about:blank');
});

test('screenshots are kept within a bound, but none while the person drives', async ({ skerry, page }) => {
  const { id, call } = await startDesktop(skerry);
  await call('desktop.open', { command: 'mousepad' });
  const agent = await linkTo(skerry, 'Ann');
  const take = (maxWidth) => agent('desktop.screenshot', { id, maxWidth });
  const files = () => readdirSync(join(skerry.home, 'private/screenshots'));
  for (let width = 300; width < 352; width++) await take(width);
  const { image } = await take(900);
  await take(900);
  await skerry.call('control.take', { resource: id });
  await take(800);
  await skerry.call('control.release', { resource: id });

  const { screenshots } = await call('screenshot.list');
  expect([screenshots.length, files().length]).toEqual([50, 50]);
  const [last, before] = await Promise.all(
    [0, 1].map((at) => skerry.call('screenshot.get', { id: screenshots[at].id })),
  );
  expect([last.image, before.width]).toEqual([image, 351]);

  await openCanvas(page, skerry);
  await page.getByRole('button', { name: 'Show all cards' }).click();
  const card = cardOf(page, id);
  await card.getByRole('button', { name: 'Past screenshots' }).click();
  await card.getByRole('button', { name: 'Older' }).click();
  await card.getByText(/2 of 50 .* Ann/).waitFor();
  await expect
    .poll(() =>
      card
        .locator('img')
        .first()
        .evaluate((img) => img.naturalWidth),
    )
    .toBe(351);
  await page.keyboard.press('ArrowRight');
  await card.getByText(/3 of 50/).waitFor();
  await page.keyboard.press('Escape');
  await card.getByRole('button', { name: 'Past screenshots' }).waitFor();
  await call('desktop.remove');
  expect(files()).toEqual([]);
});
