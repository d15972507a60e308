/** The phone's own port: its page and its channel, and nothing else of Skerry's. */
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { WebSocketServer } from 'ws';
import { CHANNEL_ROUTE, MAX_SEALED_BYTES } from '../contract/device-channel.ts';
import { SkerryError } from '../contract/errors.ts';
import type { DeviceDoor, Listener } from '../kernel/device-door.ts';
import { perSecond } from '../kernel/rate.ts';
import { installation } from '../platform/installation.ts';
import type { Backend } from './backend.ts';
import { serveDevice } from './device-socket.ts';
import { PAGE_HEADERS } from './http.ts';
import { refuse } from './upgrades.ts';

/** A page uses about six, and there are a few devices. */
const MAX_CONNECTIONS = 128;

/** Each costs a few milliseconds of key agreement, before anything is known of who asks. */
const HANDSHAKES_PER_SECOND = 20;

const REQUEST_MS = 10_000;

function createPage(door: DeviceDoor) {
  const app = new Hono();
  app.get('*', (context, next) => {
    const sockets = door.origins().map((origin) => origin.replace('http', 'ws'));
    for (const [name, value] of Object.entries(PAGE_HEADERS)) context.header(name, value);
    context.header(
      'content-security-policy',
      PAGE_HEADERS['content-security-policy'].replace(
        "connect-src 'self'",
        `manifest-src 'self'; connect-src 'self' ${sockets.join(' ')}`,
      ),
    );
    context.header(
      'cache-control',
      context.req.path.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-cache',
    );
    return next();
  });
  app.get('*', serveStatic({ root: installation.phone, precompressed: true }));
  return getRequestListener(app.fetch);
}

export async function listenForDevices(backend: Backend, port: number, door: DeviceDoor): Promise<Listener> {
  const page = createPage(door);
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_SEALED_BYTES });
  const mayShakeHands = perSecond(HANDSHAKES_PER_SECOND);

  /** Some proxies pass the phone's Host on, and others name the port that they call. */
  const isOurHost = ({ headers, socket }: IncomingMessage) =>
    [`127.0.0.1:${socket.localPort}`, ...door.origins().map((origin) => new URL(origin).host)].includes(
      headers.host ?? '',
    );

  const timeouts = { requestTimeout: REQUEST_MS, headersTimeout: REQUEST_MS, connectionsCheckingInterval: REQUEST_MS };
  const server = createServer({ ...timeouts, noDelay: true }, (request, response) => {
    const turnAway = (status: number, reason: string) =>
      response.writeHead(status, { connection: 'close' }).end(reason);
    if (!isOurHost(request)) turnAway(403, 'This address was not given to `skerry device pair`.');
    else if (request.method !== 'GET' && request.method !== 'HEAD') turnAway(405, 'Nothing here takes a body.');
    else void page(request, response);
  });
  server.maxConnections = MAX_CONNECTIONS;

  server.on('upgrade', (request, connection, head) => {
    connection.on('error', () => connection.destroy());
    if (request.url !== CHANNEL_ROUTE || !isOurHost(request) || !door.origins().includes(request.headers.origin ?? ''))
      refuse(connection, new SkerryError('FORBIDDEN', `Only the phone's page may open ${CHANNEL_ROUTE}.`));
    else if (!mayShakeHands()) refuse(connection, new SkerryError('BUSY', 'Too many attempts. Try again shortly.'));
    else sockets.handleUpgrade(request, connection, head, (socket) => serveDevice(socket, door, backend));
  });

  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close().closeAllConnections();
      for (const socket of sockets.clients) socket.terminate();
    },
  };
}
