import type { Transport } from '../../client/reconnecting-socket.ts';
import { errorStatus } from '../../contract/errors.ts';
import { BEARER_SUBPROTOCOL, routes, SUBPROTOCOL } from '../../contract/routes.ts';
import { post } from './sign-in.ts';

export function browserTransport(token: string): Transport {
  return {
    open: (route) =>
      new WebSocket(location.origin.replace('http', 'ws') + route, [SUBPROTOCOL, BEARER_SUBPROTOCOL + token]),
    isRefused: () =>
      post(routes.action('daemon.status'), {}, { authorization: `Bearer ${token}` }).then(
        ({ status }) => status === errorStatus.UNAUTHORIZED,
        () => false,
      ),
  };
}
