import type { Handlers } from '../../kernel/handlers.ts';
import { folderFor } from '../terminals/index.ts';
import { findCli } from './discovery.ts';
import type { Parts } from './parts.ts';
import { profilesOf } from './profiles.ts';

const MAX_CONVERSATIONS = 30;

export function createProviderHandlers({ providers, terminals, limits }: Parts): Handlers<'provider'> {
  return {
    async 'provider.list'({ env: given }, { caller }) {
      const env = await terminals.environmentFor(caller, given);
      return {
        providers: providers.all().map((provider) => {
          const { id, name, install, face, apiProtocols } = provider;
          const profiles = profilesOf(provider);
          return { id, name, install, face, apiProtocols, path: findCli(provider, env), profiles };
        }),
      };
    },

    'provider.limits': () => ({ limits: providers.all().map(limits.describe) }),

    async 'provider.conversations'({ provider, cwd, env: given }, { caller }) {
      const env = await terminals.environmentFor(caller, given);
      return {
        conversations:
          (await providers.get(provider).conversations?.(folderFor(caller, cwd), env, MAX_CONVERSATIONS)) ?? [],
      };
    },
  };
}
