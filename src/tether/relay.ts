/** Makes the agent's requests to the daemon. They stay open while the connection is down, and so do their inbox items. */
import { request, type ClientRequest } from 'node:http';
import { buffer } from 'node:stream/consumers';
import type { ToOutpost, ToTether } from '../contract/environment-link.ts';
import { routes } from '../contract/routes.ts';
import type { Link } from '../platform/lasting-link.ts';

/** A hook that gave up during an outage arrives together with its abort, and what it had to say still counts. */
const ABORT_AFTER_MS = 100;

const REFUSAL = JSON.stringify({ code: 'FORBIDDEN', message: "Only the agent's own actions are offered here." });

/** The other machine gets nothing else that the port serves. */
const isOffered = (path: string) =>
  path === routes.hook || (/^\/api\/\w+\/\w+$/.test(path) && path !== routes.action('environment.report'));

type Message = Extract<ToTether, { type: 'request' | 'abort' }>;

export function createRelay(link: Link<ToTether, ToOutpost>, url: string) {
  const open = new Map<number, ClientRequest>();

  function respond(id: number, status?: number, body?: Buffer) {
    if (open.delete(id)) link.send({ type: 'response', id, status }, body);
  }

  function forward({ id, path, headers: theirs }: Extract<Message, { type: 'request' }>, body: Buffer) {
    if (!isOffered(path)) return link.send({ type: 'response', id, status: 403 }, Buffer.from(REFUSAL));
    const headers = { ...theirs, authorization: `Bearer ${process.env.SKERRY_TOKEN}` };
    const outgoing = request(url + path, { method: 'POST', agent: false, headers }, (response) => {
      buffer(response).then(
        (reply) => respond(id, response.statusCode, reply),
        () => respond(id),
      );
    });
    open.set(id, outgoing);
    outgoing.on('error', () => respond(id)).end(body);
  }

  return (message: Message, body: Buffer) => {
    if (message.type === 'request') forward(message, body);
    else setTimeout(() => open.get(message.id)?.destroy(), ABORT_AFTER_MS);
  };
}
