import type { Transport } from '../../client/reconnecting-socket.ts';
import { errorStatus } from '../../contract/errors.ts';
import { BEARER_SUBPROTOCOL, routes, SUBPROTOCOL } from '../../contract/routes.ts';
import { post } from './sign-in.ts';

/** `onOutage` hears, after each failed attempt, whether the keeper answered that no daemon can start. */
export function browserTransport(token: string, onOutage: (outage: boolean) => void): Transport {
  return {
    open: (route) =>
      new WebSocket(location.origin.replace('http', 'ws') + route, [SUBPROTOCOL, BEARER_SUBPROTOCOL + token]),
    async isRefused() {
      const authorization = `Bearer ${token}`;
      const reply = await post(routes.action('daemon.status'), {}, { authorization }).catch(() => undefined);
      onOutage(reply?.status === errorStatus.UNAVAILABLE);
      return reply?.status === errorStatus.UNAUTHORIZED;
    },
  };
}
