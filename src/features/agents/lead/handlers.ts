/** The lead is the person's agent in the lead's folder. Nothing runs, and no token is spent, until they start it. */
import pLimit from 'p-limit';
import { isAutomated } from '../../../contract/caller.ts';
import { SkerryError } from '../../../contract/errors.ts';
import type { Fields } from '../../../contract/registry.ts';
import type { Call, Handlers, Run } from '../../../kernel/handlers.ts';
import { findCli } from '../discovery.ts';
import type { Parts } from '../parts.ts';
import type { Runs } from '../runs.ts';
import { scan, SCAN_TERMS } from './scan.ts';

type Verbs = { launch: Run<'agent.launch'>; send: Run<'agent.send'> };

export function createLeadHandlers(
  { records, terminals, providers, inbox, lead: files }: Parts,
  runs: Runs,
  verbs: Verbs,
): Handlers<'lead'> {
  /** Two first tasks at once must not make two leads. */
  const inTurn = pLimit(1);

  async function start({ prompt, provider, profile, model, env }: Fields<'lead.start'>, call: Call) {
    const lead = records.lead();
    if (!lead) {
      if (!provider)
        throw new SkerryError('BAD_REQUEST', 'There is no lead yet. Name its provider, such as `--provider claude`.');
      const input = {
        provider,
        cwd: files.create().folder,
        title: 'Lead',
        profile: profile ?? 'ask',
        model,
        prompt,
        env,
      };
      return { id: (await verbs.launch(input, call)).id };
    }

    const { id } = lead;
    const differs = (asked?: string, has?: string) => asked && asked !== has;
    if (differs(provider, lead.provider) || differs(profile, lead.profile) || differs(model, lead.model)) {
      throw new SkerryError(
        'BUSY',
        `The lead already runs on ${lead.provider} with the profile ${lead.profile}. For another, first run \`skerry agent remove ${id}\`; its primer is kept.`,
      );
    }
    if (!runs.find(id))
      await runs.resume(id, { fresh: false, env: await terminals.environmentFor(call.caller, env) }, call.caller);
    if (prompt) await verbs.send({ id, text: prompt }, call);
    return { id };
  }

  return {
    'lead.start': (input, call) => inTurn(start, input, call),
    // The person is asked under every profile, since it looks beyond any sandbox.
    async 'lead.scan'(_, { caller, signal }) {
      if (caller.kind !== 'person' && caller.id !== records.lead()?.id)
        throw new SkerryError('FORBIDDEN', 'Only the lead may scan the machine. Ask the person for what you need.');
      if (isAutomated(caller)) {
        const subject = { type: 'text', lead: 'Wants to look for your projects and tools', text: SCAN_TERMS } as const;
        await inbox.requireConsent({ subject }, { caller, signal });
      }
      const env = await terminals.environmentFor({ kind: 'person' });
      return { view: await scan(providers.all().flatMap((provider) => (findCli(provider, env) ? provider.id : []))) };
    },
    'lead.files': files.create,
  };
}
