import { connect } from 'node:net';
import { WebSocket } from 'ws';
import { failureOf } from '../contract/errors.ts';
import { routes } from '../contract/routes.ts';
import { post, type Address } from './http.ts';
import type { Transport } from './reconnecting-socket.ts';

export function nodeTransport(address: Address): Transport {
  const headers = address.token === undefined ? {} : { authorization: `Bearer ${address.token}` };
  return {
    open: (route) =>
      'socket' in address
        ? new WebSocket(`ws://localhost${route}`, { headers, createConnection: () => connect(address.socket) })
        : new WebSocket(address.url + route, { headers }),
    isRefused: () =>
      post(address, routes.action('daemon.status'), () => '{}').then(
        () => false,
        (error: unknown) => failureOf(error).code !== 'UNAVAILABLE',
      ),
  };
}
