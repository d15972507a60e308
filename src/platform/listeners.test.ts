import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { listenersOn, listeningPorts } from './listeners.ts';

test('a listener is found, with its process', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { port } = server.address();
  expect(await listeningPorts()).toContain(port);
  expect(await listenersOn(port)).toEqual([process.pid]);
});
