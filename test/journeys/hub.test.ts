/** The relay and telemetry, through each form of the hub. */
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { addressOf, digestOf, hubRoutes, passFor } from '../../src/contract/hub.ts';
import { markOf, MAX_OPEN_CALLS, MAX_RELAYED_BYTES } from '../../src/contract/relay.ts';
import { FORMS, HUB_KEY, startHub } from '../harness/hub.ts';
import { connectMcp, overHttp } from '../harness/mcp.ts';
import { createSandbox } from '../harness/sandbox.ts';
import { skerryIn } from '../harness/skerry.ts';
import { answering } from '../harness/tabs.ts';

const SECRET = 'ghp_0123456789abcdefghijklmnopqrstuvwxyz';
const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
const post = (url: string, input = {}, more = {}) =>
  fetch(url, { method: 'POST', body: JSON.stringify(input), ...more }).then((response) => response.json());

describe.each(Object.keys(FORMS))('on %s', (form) => {
  let hub, skerry;
  beforeAll(async () => {
    const sandbox = createSandbox();
    skerry = skerryIn({ ...sandbox, env: { ...sandbox.env, SKERRY_HUB_KEY: HUB_KEY } });
    [hub] = await Promise.all([startHub(form), skerry.start()]);
  });
  afterAll(() => Promise.all([hub.dispose(), skerry.dispose()]));

  const link = (more = {}) => skerry.call('link.create', { name: 'Far', cwd: skerry.project, relay: hub.url, ...more });
  const items = async () => (await skerry.call('inbox.list', {})).items;
  const reconnected = ({ paste }) => expect.poll(async () => (await fetch(paste)).status).toBe(200);

  /** A daemon that says only what the test tells it to. */
  async function standIn() {
    const pass = await passFor(HUB_KEY, crypto.randomUUID());
    const socket = new WebSocket(hub.url + hubRoutes.connect, { headers: bearer(pass) });
    const calls = [];
    await once(socket, 'open');
    onTestFinished(() => socket.terminate());
    const url = `${hub.url}${hubRoutes.relay(await addressOf(pass))}/t/any`;
    // Frames keep their order, so the hub has the mark once this call is answered.
    socket.send(JSON.stringify({ marks: [markOf(await digestOf('any'))] }));
    socket.once('message', (text) => socket.send(JSON.stringify({ id: JSON.parse(text).id, status: 200, body: '{}' })));
    await post(url);
    socket.on('message', (text) => calls.push(JSON.parse(text)));
    return { socket, calls, url };
  }

  test('an MCP client drives a terminal across restarts of the hub and the daemon', async () => {
    const made = await link();
    const client = await connectMcp(overHttp(made));
    onTestFinished(() => client.close());
    const use = async (name, input) => JSON.parse((await client.callTool({ name, arguments: input })).content[0].text);
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('terminal_open');

    const command = `echo "key:$SKERRY_HUB_KEY:" ${SECRET}; read line; echo "got $line"`;
    const { id } = await answering(skerry, use('terminal_open', { command }));
    await hub.stop();
    expect(await skerry.call('terminal.wait', { id, text: SECRET })).toMatchObject({ timedOut: false });
    await expect(link()).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    await hub.start();
    await reconnected(made);
    await answering(skerry, use('terminal_write', { id, data: 'héllo\r' }));
    await use('terminal_wait', { id });

    await skerry.crash();
    await reconnected(made);
    const { text } = await use('terminal_read', { id });
    expect(text).toMatch(/^key:: [^]*got héllo$/);
    expect(text).not.toContain(SECRET);
  });

  test('a pasted link explains itself, and takes only its own token, until it ends', async () => {
    const { id, url, paste } = await link({ profile: 'plan' });
    expect(await (await fetch(paste)).text()).toContain(`curl ${paste}/api/`);
    const { tools } = await (await fetch(`${paste}/tools.json`)).json();
    expect(tools.map(({ path }) => path)).toContain('/api/terminal/read');
    expect(await post(`${paste}/api/terminal/open`)).toMatchObject({ code: 'FORBIDDEN' });
    expect(await post(`${paste}/hook`)).toMatchObject({ code: 'NOT_FOUND' });
    expect(await post(`${paste}/api/terminal/list`, {}, { body: '{' })).toMatchObject({ code: 'BAD_REQUEST' });

    const code = (await skerry.call('view.open', {})).url.split('=')[1];
    const persons = await post(`${skerry.session().url}/sign-in`, { code });
    for (const { token } of [persons, await link({ relay: undefined }), { token: 'wrong' }, { token: '' }])
      expect(await post(`${url}/api/terminal/list`, {}, { headers: bearer(token) })).toMatchObject({
        code: 'UNAUTHORIZED',
      });

    await skerry.call('link.revoke', { id });
    expect((await fetch(paste)).status).toBe(401);
    const brief = await link({ expiresInHours: 0.2 / 3600 });
    await expect.poll(async () => JSON.stringify(await skerry.call('link.list', {}))).not.toContain(brief.id);
    expect((await fetch(brief.paste)).status).toBe(401);
  });

  test('a flood with a revoked token, or with made-up ones, leaves a good link its allowance', async () => {
    const [revoked, good] = [await link(), await link()];
    await skerry.call('link.revoke', { id: revoked.id });
    const list = ({ url, token }) => post(`${url}/api/terminal/list`, {}, { headers: bearer(token) });
    const burst = () => Promise.all([revoked.token, ...'123456789'].map((token) => list({ ...revoked, token })));
    await expect
      .poll(async () => (await burst())[0], { interval: 1 })
      .toMatchObject({ code: 'BUSY', message: expect.stringContaining('unknown tokens') });
    expect(await list(good)).toHaveProperty('terminals');
  });

  test('a call that is cut off is unknown, and is not sent again', async () => {
    const made = await link();
    const cut = post(`${made.paste}/api/terminal/open`, { command: 'touch twice' });
    await expect.poll(items).toHaveLength(1);
    await skerry.crash();
    expect(await cut).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    await reconnected(made);
    await expect.poll(items).toEqual([]);
    expect(existsSync(join(skerry.project, 'twice'))).toBe(false);
  });

  test('a caller that leaves takes its approval with it', async () => {
    const leaving = request(`${(await link()).paste}/api/terminal/open`, { method: 'POST' });
    leaving.on('error', () => {}).end('{"command":"true"}');
    await expect.poll(items).toHaveLength(1);
    // With a reset, since workerd takes a plain close for a client that has only finished sending.
    leaving.socket.resetAndDestroy();
    await expect.poll(items, { timeout: 5000 }).toEqual([]);
  });

  test('a wrong key, a large body, a flood and a bad frame are refused', async () => {
    await expect(link({ hubKey: 'wrong' })).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
    await expect(link({ relay: 'ftp://127.0.0.1' })).rejects.toMatchObject({ code: 'BAD_REQUEST' });
    const stranger = new WebSocket(hub.url + hubRoutes.connect, { headers: bearer(await passFor('wrong', 'x')) });
    expect(String(await once(stranger, 'error'))).toContain('401');

    const { socket, calls, url } = await standIn();
    const large = 'x'.repeat(MAX_RELAYED_BYTES + 1);
    for (const body of [large, new Blob([large]).stream()])
      expect(await post(url, {}, { body, duplex: 'half' })).toMatchObject({ code: 'TOO_LARGE' });

    const flood = Array.from({ length: MAX_OPEN_CALLS }, () => fetch(url));
    await expect.poll(() => calls.length).toBe(MAX_OPEN_CALLS);
    expect(await post(url)).toMatchObject({ code: 'BUSY' });
    for (const body of ['"first"', '"again"'])
      socket.send(JSON.stringify({ id: calls[0].id, status: 200, type: 'text/html', body }));
    socket.send('{"id":');
    const [answered, ...others] = (await Promise.all(flood)).toSorted((a, b) => a.status - b.status);
    expect([answered.headers.get('content-type'), await answered.json()]).toEqual([
      'text/plain; charset=utf-8',
      'first',
    ]);
    expect(new Set(others.map(({ status }) => status))).toEqual(new Set([502]));
    expect(await post(url)).toMatchObject({ code: 'UNAVAILABLE' });
  });

  test('telemetry holds no text, waits for a hub that is down, shows on a timeline and is let go', async () => {
    await skerry.call('telemetry.start', { hub: hub.url });
    await hub.stop();
    const { id } = await skerry.call('terminal.open', { command: 'echo private words' });
    await skerry.call('terminal.wait', { id });
    await expect(skerry.call('telemetry.send', {})).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    await hub.start();
    await skerry.call('telemetry.send', {});
    expect(await skerry.call('telemetry.stop', {})).toEqual({ frames: false, unsent: 0 });

    let store = await hub.store();
    const [day] = await store.list('telemetry');
    const [address] = await store.list(`telemetry/${day}`);
    const folder = `telemetry/${day}/${address}`;
    expect(await store.list(folder)).toEqual(['events']);
    const stored = String(gunzipSync(await store.get(`${folder}/events/${(await store.list(`${folder}/events`))[0]}`)));
    expect(stored).toContain(id);
    expect(stored).not.toMatch(/private|link\.created|\//);

    const page = (path: string, key = HUB_KEY) =>
      fetch(`${hub.url}/dashboard${path}`, { headers: { authorization: `Basic ${btoa(`me:${key}`)}` } });
    expect((await page('', 'wrong')).status).toBe(401);
    expect(await (await page('')).text()).toContain(`/dashboard/${day}/${address}`);
    expect(await (await page(`/${day}/${address}`)).text()).toContain('aria-label="running, exited"');

    const upload = async (body, key = HUB_KEY) =>
      (await post(hub.url + hubRoutes.segment, {}, { body, headers: bearer(await passFor(key, 'x')) })).code;
    expect(await upload(gzipSync(stored), 'wrong')).toBe('UNAUTHORIZED');
    expect(await upload(stored)).toBe('BAD_REQUEST');
    expect(await upload(gzipSync(Buffer.alloc(16 * 1024 * 1024)))).toBe('TOO_LARGE');

    await store.put(`telemetry/2020-01-01/${address}/events/1.json.gz`, new Uint8Array(1));
    await hub.retain();
    store = await hub.store();
    expect(await store.list('telemetry')).toEqual([day]);
  });

  test("the registry serves its operator's tools, and takes none", async () => {
    const tool = { source: 'shop.test', name: 'total', description: 'Read the basket total', steps: [], find: 'Total' };
    await (
      await hub.store()
    ).put('tools.json', new TextEncoder().encode(`\uFEFF${JSON.stringify({ tools: [tool] })}\r\n`));
    const { tools } = await (await fetch(`${hub.url}/v1/tools?source=shop.test&q=BASKET`)).json();
    expect(tools).toEqual([
      { source: tool.source, name: 'total', description: tool.description, hash: expect.any(String) },
    ]);
    expect(await (await fetch(`${hub.url}/v1/tool?hash=${tools[0].hash}`)).json()).toMatchObject(tool);
    expect((await fetch(`${hub.url}/v1/tools`, { method: 'POST' })).status).toBe(405);
  });

  test('a new key shuts a daemon out until it is given, and then its old links work again', async () => {
    const old = await link();
    await hub.stop();
    await hub.start(`${HUB_KEY}-2`);
    await expect
      .poll(async () => (await skerry.call('link.list', {})).links.at(-1).problem)
      .toBe('the hub refused the key');
    expect((await fetch(old.paste)).status).toBe(503);
    await link({ hubKey: `${HUB_KEY}-2` });
    expect((await fetch(old.paste)).status).toBe(200);
  });
});
