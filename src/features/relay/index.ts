/** The relay: this daemon's passes for hubs, and a connection to each hub that a link goes through. */
import { SkerryError } from '../../contract/errors.ts';
import { addressOf, hubRoutes } from '../../contract/hub.ts';
import { markOf, MAX_MARKS, type RelayedCall } from '../../contract/relay.ts';
import type { Identity } from '../../kernel/callers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { dial } from './dial.ts';
import { createHubs, type Hubs } from './hubs.ts';

export { askHub, type Hubs } from './hubs.ts';

/** After a hub's last link has ended, its agent is told so for this long. Then the connection closes. */
const LINGER_MS = 10 * 60 * 1000;

const NEWEST_TOKENS = `SELECT hash FROM tokens JOIN linkTerms ON id = owner WHERE relay = ? ORDER BY linkTerms.rowid DESC LIMIT ${MAX_MARKS}`;

type Serve = (call: RelayedCall, link: Identity & { url: string }, signal: AbortSignal) => Promise<Response>;
type Links = { hubs: () => string[]; hubOf: (id: string) => string | undefined };

export function startRelay({ db, callers, events }: Kernel, links: Links) {
  const hubs = createHubs(db);
  const lines = new Map<string, ReturnType<typeof dial>>();
  let open: (serve: Serve) => void = () => undefined;
  const serving = new Promise<Serve>((resolve) => (open = resolve));

  const marksAt = (hub: string) =>
    db
      .all<{ hash: string }>(NEWEST_TOKENS, hub)
      .map(({ hash }) => markOf(Buffer.from(hash, 'base64url').toString('hex')));

  function lineTo(hub: string, url: Promise<string>) {
    // A token of the person's, or of any other link, is worth nothing here.
    async function answer(call: RelayedCall, signal: AbortSignal) {
      const [serve, base] = await Promise.all([serving, url]);
      const identity = callers.fromToken(call.token);
      if (links.hubOf(identity.owner) !== hub)
        throw new SkerryError(
          'UNAUTHORIZED',
          'That token is not for this hub. Make one with `skerry link create --relay`.',
        );
      return serve(call, { ...identity, url: base }, signal);
    }
    const line = lines.get(hub) ?? dial(hub, hubs, answer, () => marksAt(hub));
    lines.set(hub, line);
    return line;
  }

  const urlAt = async (hub: string) => hub + hubRoutes.relay(await addressOf(hubs.passOf(hub)));

  function hangUpUnused() {
    for (const [hub, line] of lines) {
      if (links.hubs().includes(hub)) continue;
      line.stop();
      lines.delete(hub);
    }
  }
  let linger: NodeJS.Timeout | undefined;
  function hangUpLater() {
    clearTimeout(linger);
    linger = setTimeout(hangUpUnused, LINGER_MS);
  }

  events.subscribe(({ type }) => {
    if (type === 'link.revoked') hangUpLater();
    if (type === 'link.revoked' || type === 'link.created') for (const line of lines.values()) line.tellMarks();
  });
  for (const hub of links.hubs()) lineTo(hub, urlAt(hub));

  return {
    hubs,
    /** Relayed calls wait until the gateway is there to serve them. */
    open,
    problemOf: (hub: string) => lines.get(hub)?.problem(),
    /** Resolves, once calls can come through the hub, with the base of this daemon's links there. */
    async reach(...[hub, keys]: Parameters<Hubs['enrol']>) {
      await hubs.enrol(hub, keys);
      hangUpLater();
      const url = urlAt(hub);
      await lineTo(hub, url).ready();
      return url;
    },
  };
}
