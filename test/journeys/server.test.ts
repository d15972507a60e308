/** The port grants a shell, so these check who gets in. */
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { connect } from '../../src/client/connection.ts';
import { nodeTransport } from '../../src/client/node-transport.ts';
import { MAX_BODY_BYTES } from '../../src/contract/limits.ts';
import { publicActions } from '../../src/contract/registry.ts';
import { test } from '../harness/fixtures.ts';

const UPGRADE = {
  connection: 'Upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==',
};

function send(skerry, path: string, { body, headers }: { body?: string; headers?: object } = {}) {
  return new Promise((resolve, reject) => {
    request(skerry.session().url + path, { method: body === undefined ? 'GET' : 'POST', headers, agent: false })
      .on(
        'response',
        (response) =>
          void text(response).then((reply) =>
            resolve({ status: response.statusCode, headers: response.headers, text: reply }),
          ),
      )
      .on('upgrade', (response, socket) => resolve({ status: response.statusCode, closed: socket.destroy() }))
      .on('error', reject)
      .end(body);
  });
}

async function signIn(skerry) {
  const code = new URL((await skerry.cli('open', '--print')).stdout).hash.replace('#code=', '');
  const { token } = JSON.parse((await send(skerry, '/sign-in', { body: JSON.stringify({ code }) })).text);
  return { code, token, bearer: { authorization: `Bearer ${token}` } };
}

test('a code works once, is no token, and neither it nor a token is stored', async ({ skerry }) => {
  const { code, token, bearer } = await signIn(skerry);
  const reply = await send(skerry, '/api/agent/list', { body: '{}', headers: bearer });
  expect(reply).toMatchObject({ status: 200, text: '{"agents":[]}' });
  expect(reply.headers).not.toHaveProperty('set-cookie');
  expect(await send(skerry, '/sign-in', { body: JSON.stringify({ code }) })).toMatchObject({ status: 401 });
  const unused = (await skerry.call('view.open', {})).url.split('=')[1];
  await expect(skerry.as(unused)('agent.list', {})).rejects.toMatchObject({ code: 'UNAUTHORIZED' });

  const files = readdirSync(skerry.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map((file) => readFileSync(join(file.parentPath, file.name), 'latin1')).join('');
  expect([code, token, unused].filter((secret) => stored.includes(secret))).toEqual([]);
});

test('an upgrade with no token, or with a foreign or null Origin, is refused before any data', async ({ skerry }) => {
  const { bearer } = await signIn(skerry);
  for (const path of ['/socket', '/stream']) {
    const statusWith = async (headers) => (await send(skerry, path, { headers: { ...UPGRADE, ...headers } })).status;
    expect(await statusWith({})).toBe(401);
    expect(await statusWith({ ...bearer, origin: 'http://localhost:5173' })).toBe(403);
    expect(await statusWith({ ...bearer, origin: 'null' })).toBe(403);
    expect(await statusWith({ ...bearer, origin: skerry.session().url })).toBe(101);
  }
});

test('with another Host and Origin, page, API and upgrade are all refused', async ({ skerry }) => {
  const { bearer } = await signIn(skerry);
  const host = `other.test:${new URL(skerry.session().url).port}`;
  const headers = { ...bearer, host, origin: `http://${host}` };
  expect(await send(skerry, '/', { headers })).toMatchObject({ status: 403 });
  expect(await send(skerry, '/api/agent/list', { headers, body: '{}' })).toMatchObject({ status: 403 });
  expect(await send(skerry, '/socket', { headers: { ...headers, ...UPGRADE } })).toMatchObject({ status: 403 });

  expect((await send(skerry, '/')).headers['content-security-policy']).toContain(
    "default-src 'none'; script-src 'self';",
  );
  for (const path of ['/api/agent/list', '/mcp', '/hook'])
    expect(await send(skerry, path, { body: '{}' })).toMatchObject({ status: 401 });
  expect(await send(skerry, '/..%2fbuild.json')).toMatchObject({ status: 404 });
});

test('bad input gets a status, a code and its cause', async ({ skerry }) => {
  const { bearer } = await signIn(skerry);
  const cases = [
    ['terminal/open', '{"command": ', 400, 'BAD_REQUEST', 'not valid JSON'],
    ['terminal/open', '[]', 400, 'BAD_REQUEST', 'must be a JSON object'],
    ['terminal/open', '{"comand":"ls"}', 400, 'BAD_REQUEST', 'unknown field comand'],
    ['terminal/open', '{"cols":0}', 400, 'BAD_REQUEST', 'cols'],
    ['terminal/open', '{"command":"a\\u0000b"}', 400, 'BAD_REQUEST', 'NUL'],
    ['terminal/open', '{"cwd":"/no/such"}', 404, 'NOT_FOUND', '/no/such does not exist'],
    ['terminal/read', '{}', 400, 'BAD_REQUEST', 'id is required'],
    ['terminal/read', '\ufeff{"id":"../x"}\r\n', 404, 'NOT_FOUND', 'no terminal ../x'],
    ['terminal/fly', '{}', 404, 'NOT_FOUND', 'no action terminal.fly'],
    ['terminal/write', ' '.repeat(MAX_BODY_BYTES + 1), 413, 'TOO_LARGE', String(MAX_BODY_BYTES)],
  ];
  for (const [path, body, status, code, cause] of cases) {
    const reply = await send(skerry, `/api/${path}`, { body, headers: { ...bearer, connection: 'keep-alive' } });
    expect({ status: reply.status, ...JSON.parse(reply.text) }).toEqual({
      status,
      code,
      message: expect.stringContaining(cause),
    });
  }
  expect(await skerry.call('terminal.list', {})).toEqual({ terminals: [] });
});

test('OpenAPI describes every action', async ({ skerry }) => {
  const { paths } = JSON.parse(
    (await send(skerry, '/api/openapi.json', { headers: (await signIn(skerry)).bearer })).text,
  );
  expect(Object.values(paths).map(({ post }) => post.operationId)).toEqual(
    expect.arrayContaining(publicActions({ kind: 'person' })),
  );
  expect(paths['/api/terminal/write'].post.requestBody.content['application/json'].schema).toMatchObject({
    required: ['id', 'data'],
    additionalProperties: false,
  });
});

test('a repeated requestId gets the first result, also at the same moment and after a crash', async ({ skerry }) => {
  const open = (command = 'true') => skerry.call('terminal.open', { command, requestId: 'once' });
  const [first, second] = await Promise.all([open(), open()]);
  await skerry.crash();
  expect([second, await open()]).toEqual([first, first]);
  await expect(open('false')).rejects.toMatchObject({ code: 'BAD_REQUEST' });
  expect((await skerry.call('terminal.list', {})).terminals).toHaveLength(1);
});

test("a view's mirror follows the events, and resumes after a crash", async ({ skerry }) => {
  const { token } = await signIn(skerry);
  const seen = { workspace: undefined, reach: undefined };
  const listener = {
    onWorkspace: (workspace) => (seen.workspace = workspace),
    onReach: (reach) => (seen.reach = reach),
    onUpgrade: () => undefined,
  };
  const view = connect(nodeTransport({ url: skerry.session().url, token }), listener);
  onTestFinished(view.close);

  const { id } = await view.call('terminal.open', { title: 'one' });
  await skerry.crash();
  await skerry.call('terminal.rename', { id, title: 'two' });
  await skerry.call('card.place', { id, x: 500 });
  await skerry.call('terminal.remove', await skerry.call('terminal.open', {}));
  await expect.poll(() => seen.workspace).toEqual(await skerry.call('workspace.state', {}));

  await skerry.call('view.revoke', {});
  await expect.poll(() => seen.reach).toBe('refused');
});

test('a frame that is not of the protocol closes only its own socket', async ({ skerry }) => {
  const { bearer } = await signIn(skerry);
  const { pid } = skerry.session();
  for (const [path, frame] of [
    ['/socket', '{'],
    ['/socket', '{"type":"dance"}'],
    ['/stream', Buffer.of(1)],
  ]) {
    const socket = new WebSocket(skerry.session().url + path, { headers: bearer });
    await once(socket, 'open');
    socket.send(frame);
    expect((await once(socket, 'close'))[0]).toBe(1007);
  }
  expect(await skerry.call('daemon.status', {})).toMatchObject({ pid });
});
