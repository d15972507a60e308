import { basename } from 'node:path';
import { idOf, isLooser, type Caller, type Delegate } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Subject } from '../../contract/inbox.ts';
import { MAX_ARGUMENT_CHARS } from '../../contract/limits.ts';
import type { Fields } from '../../contract/registry.ts';
import type { Call } from '../../kernel/handlers.ts';
import { newId } from '../../kernel/ids.ts';
import { isWithin } from '../../platform/folders.ts';
import { requireSandbox } from '../sandbox/index.ts';
import { folderFor } from '../terminals/index.ts';
import { kinRefusal } from './kin.ts';
import { leadsProject } from './lead/projects.ts';
import { wordsOf } from './messages.ts';
import type { Parts } from './parts.ts';
import { inheritedProfile } from './profiles.ts';
import type { AgentRecord } from './records.ts';
import type { Runs } from './runs.ts';

const MAX_TITLE_CHARS = 60;

const UNCONFIRMED =
  'An unconfined agent acts as you, with no sandbox and no prompts, and only the guard checks it. To accept that, add --confirm.';

const NO_SANDBOX_THERE =
  "The auto profile needs Skerry's sandbox, which is only on this machine. Use ask, or unconfined if that place is sandbox enough.";

type Input = Fields<'agent.launch'>;

/** For a launch by another feature. The caller's rights apply, and `owner` controls the agent and signs its prompt. */
export type Adoption = { id?: string; owner?: Caller };

function titleFrom(prompt: string) {
  const line = prompt.split('\n', 1).join('').trim();
  if (line.length <= MAX_TITLE_CHARS) return line;
  const words = line.slice(0, MAX_TITLE_CHARS).replace(/\s+\S*$/, '');
  return `${words.toWellFormed()}…`;
}

export function createLaunch(parts: Parts, runs: Runs) {
  const { records, terminals, folders, providers, environments } = parts;

  function refusalOf(
    { profile = 'plan', args = [], endpoint, conversation, plugins, environment }: Input,
    caller: Delegate,
  ) {
    if (profile === 'unconfined') return 'Only the person may launch an unconfined agent. Use auto or ask.';
    if (isLooser(profile, caller.profile))
      return `Your profile is ${caller.profile}, so you cannot launch an agent with ${profile}.`;
    if (plugins || environment?.kind === 'plugin')
      return "Only the person may choose a plugin's options or environment.";
    if (args.length > 0 || endpoint || conversation)
      return 'Only the person may give args, an endpoint or a conversation. Leave them out.';
    return kinRefusal(records.all(), caller.id);
  }

  /** A remote agent's children run where it does, and no other agent's leave this machine. */
  function placeFor({ environment: asked, cwd }: Input, caller: Caller) {
    const inherited = environments.remoteChoiceOf(idOf(caller));
    const choice = inherited ?? (asked?.kind === 'local' ? undefined : asked);
    const isRemote = environments.isRemote(choice);
    if (isRemote && asked && caller.kind !== 'person')
      throw new SkerryError('FORBIDDEN', 'Only the person may choose another machine. Leave the environment out.');
    if (inherited) return { choice, isRemote, cwd: records.get(idOf(caller)).cwd };
    return { choice, isRemote, cwd: isRemote ? cwd : folderFor(caller, cwd) };
  }

  const usualProfile = (caller: Caller, cwd: string) =>
    caller.kind === 'person' ? (folders.lastProfile(cwd) ?? 'ask') : inheritedProfile(caller);

  function settle(input: Input, caller: Caller) {
    const provider = providers.get(input.provider);
    const { choice, isRemote, cwd } = placeFor(input, caller);
    const refusal = caller.kind !== 'person' && refusalOf(input, caller);
    if (refusal) throw new SkerryError('FORBIDDEN', refusal);
    const usual = usualProfile(caller, cwd);
    const profile = input.profile ?? (isRemote && usual === 'auto' ? 'ask' : usual);
    if (isRemote && profile === 'auto') throw new SkerryError('BAD_REQUEST', NO_SANDBOX_THERE);
    if (profile === 'unconfined' && !input.confirm) throw new SkerryError('BAD_REQUEST', UNCONFIRMED);

    // Whatever its profile, the child of a sandboxed agent is in the same bounds, or the lead's in those of its project.
    const project = leadsProject(parts, caller, cwd);
    const bounds = terminals.sandboxOf(caller);
    const sandbox = (bounds && (project ?? bounds)) ?? (profile === 'auto' ? cwd : undefined);
    if (sandbox !== undefined) requireSandbox();
    if (sandbox !== undefined && !isWithin(cwd, sandbox))
      throw new SkerryError(
        'FORBIDDEN',
        `You are confined to ${sandbox}, and so are your agents. Name a folder in it.`,
      );
    // Only at the top of a sandbox is `.git` locked. One further in could lead to any repository.
    if (choice && bounds && cwd !== sandbox)
      throw new SkerryError('FORBIDDEN', `You may make a worktree only of ${sandbox}. Name that folder.`);
    return { provider, cwd, profile, sandbox, choice, isRemote };
  }

  return {
    usualProfile,

    intent(input: Input, { caller }: Call): Subject {
      const { provider, cwd, profile, choice } = settle(input, caller);
      const terms = [`profile ${profile}`, input.model && `model ${input.model}`, choice?.kind]
        .filter(Boolean)
        .join(', ');
      return {
        type: 'text',
        lead: `Wants to start ${provider.name} in ${cwd} (${terms})`,
        text: input.prompt ?? 'With no prompt.',
      };
    },

    async run(input: Input, { caller }: Pick<Call, 'caller'>, { id = newId('a'), owner = caller }: Adoption = {}) {
      const { provider, cwd: folder, profile, sandbox, choice, isRemote } = settle(input, caller);
      const { model, endpoint, conversation, prompt, args = [] } = input;
      const title = input.title ?? (prompt ? titleFrom(prompt) : `${provider.name} in ${basename(folder)}`);
      const env = await terminals.environmentFor(caller, input.env);
      const cwd = choice ? await environments.prepare(id, choice, { title, cwd: folder, env }) : folder;
      const agent: AgentRecord = {
        id,
        terminalId: newId('t'),
        provider: provider.id,
        face: provider.face,
        title,
        owner: idOf(owner),
        createdAt: Date.now(),
        cwd,
        profile,
        sandbox: sandbox && choice ? cwd : sandbox,
        model,
        endpoint,
        args: [],
        condition: { phase: 'starting' },
        memo: {},
        hasDraft: false,
      };
      // A step's prompt may be too long for an argument, and then follows as a message.
      const words = prompt && wordsOf(owner, prompt);
      const isShort = (prompt?.length ?? 0) <= MAX_ARGUMENT_CHARS;
      const start = { env, args, conversation, plugins: input.plugins, prompt: isShort ? words : undefined };
      try {
        await runs.launch(agent, start, caller, () => words && !isShort && records.queue(id, owner, words));
      } catch (error) {
        await environments.release(id, 'nothing').catch(() => environments.release(id, 'all'));
        throw error;
      }
      const lasting = profile === 'unconfined' ? (folders.lastProfile(folder) ?? 'ask') : profile;
      if (owner.kind === 'person' && !isRemote && !records.isLead(agent))
        folders.remember({ path: folder, profile: lasting });
      return { id, terminalId: agent.terminalId, cwd };
    },
  };
}
