/** A CLI that the person has added in their settings. */
import { SkerryError } from '../../../contract/errors.ts';
import type { OwnCli } from '../../../contract/provider.ts';
import type { Provider } from '../provider.ts';
import { acpProvider } from './acp/index.ts';

export function ownProvider(id: string, { name = id, command, args = [], acp }: OwnCli): Provider {
  const about = { id, name, command, install: 'skerry settings set agentClis' };
  if (acp) return acpProvider(about, args);
  return {
    ...about,
    face: 'terminal',
    apiProtocols: [],
    profiles: ['ask', 'auto'],
    plan({ profile, prompt, model, conversation, args: more }) {
      const unmet = [
        profile === 'plan' && 'the plan profile',
        prompt && 'a prompt',
        model && 'a model',
        conversation && 'a conversation',
      ].find(Boolean);
      if (unmet)
        throw new SkerryError(
          'BAD_REQUEST',
          `Skerry does not know how to give ${name} ${unmet}. Launch it without, and use its own arguments.`,
        );
      return { args: [...args, ...more] };
    },
  };
}
