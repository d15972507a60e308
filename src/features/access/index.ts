/** Access: links for outside agents, sign-in links for views, and who a process on the socket is. */
import type { Profile } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import { hubRoutes } from '../../contract/hub.ts';
import type { Fields } from '../../contract/registry.ts';
import { routes } from '../../contract/routes.ts';
import { VIEWS, type Identity } from '../../kernel/callers.ts';
import type { Call, Handlers } from '../../kernel/handlers.ts';
import { newId } from '../../kernel/ids.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { agentCliOf } from '../../platform/environment.ts';
import { environmentOf } from '../../platform/processes.ts';
import { startRelay } from '../relay/index.ts';
import { requireSandbox } from '../sandbox/index.ts';
import { folderFor, type TerminalsFeature } from '../terminals/index.ts';
import { startTerms } from './terms.ts';

const HOUR_MS = 60 * 60 * 1000;

/** A link that was pasted into someone's chat should not be good for ever. */
const RELAYED_LINK_HOURS = 7 * 24;

function checkProfile(profile: Profile) {
  if (profile === 'auto') requireSandbox();
  if (profile === 'unconfined')
    throw new SkerryError(
      'BAD_REQUEST',
      "Skerry cannot check a link's own tools, so it cannot be unconfined. Use auto.",
    );
}

export function startAccess(kernel: Kernel, terminals: TerminalsFeature) {
  const { callers, events, keeper, url } = kernel;
  const terms = startTerms(kernel);
  const relay = startRelay(kernel, terms);

  /** A process is whoever owns the terminal that it descends from; one from no terminal of ours is the person. */
  async function identifyProcess(pid: number): Promise<() => Identity> {
    const host = agentCliOf(environmentOf(pid));
    const { id, stray } = await keeper.request('trace', { pid });

    // Asked on each request, because a connection can outlast its caller.
    return () => {
      const owner = id === undefined ? undefined : terminals.find(id)?.owner;
      if (owner === 'person' || (id === undefined && !stray))
        return { caller: { kind: 'person', ...host }, owner: 'person' };
      const identity = owner === undefined ? undefined : callers.asDelegate(owner);
      if (identity) return identity;
      throw new SkerryError(
        'FORBIDDEN',
        'This process comes from a Skerry terminal whose agent has ended, or that it has detached from. Run the command in another terminal.',
      );
    };
  }

  async function create(input: Fields<'link.create'>, { caller }: Call) {
    const { name, profile, cwd, relay: hub, expiresInHours = hub ? RELAYED_LINK_HOURS : undefined } = input;
    checkProfile(profile);
    const link = { kind: 'link', id: newId('l'), name, profile, cwd: folderFor(caller, cwd) } as const;
    const base = hub ? await relay.reach(hub, input) : url;
    const lifeMs = expiresInHours && Math.ceil(expiresInHours * HOUR_MS);
    const expiresAt = lifeMs && Date.now() + lifeMs;
    let token = '';
    events.record({ type: 'link.created', id: link.id, name }, caller, () => {
      token = callers.admit(link, lifeMs);
      if (expiresAt) terms.set({ id: link.id, relay: hub, expiresAt });
    });
    return { id: link.id, url: base, token, paste: hub && base + hubRoutes.withToken(token), expiresAt };
  }

  const handlers: Handlers<'link' | 'view'> = {
    'link.create': create,
    async 'link.join'(input, call) {
      const cwd = folderFor(call.caller, input.cwd);
      const link = callers
        .delegates('link')
        .find(
          (each) =>
            each.name === input.name && each.profile === input.profile && each.cwd === cwd && !terms.of(each.id),
        );
      return { token: link ? callers.tokenFor(link.id) : (await create(input, call)).token };
    },
    'link.list': () => ({
      links: callers.delegates('link').map((link) => {
        const own = terms.of(link.id);
        return { ...link, ...own, problem: own?.relay && relay.problemOf(own.relay) };
      }),
    }),
    'link.revoke'({ id }, { caller }) {
      if (callers.asDelegate(id)?.caller.kind !== 'link')
        throw new SkerryError('NOT_FOUND', `There is no link ${id}. \`skerry link list\` shows their ids.`);
      events.record({ type: 'link.revoked', id }, caller, () => callers.revoke(id));
    },
    // The code is in the fragment, which a browser never sends or logs.
    'view.open': ({ view }) => ({ url: `${url}${routes[view]}#code=${callers.issueCode()}` }),
    'view.revoke': () => callers.revoke(VIEWS),
  };

  const openRelay: typeof relay.open = (serve) => {
    terms.watch();
    relay.open(serve);
  };
  return { handlers, identifyProcess, hubs: relay.hubs, openRelay };
}
