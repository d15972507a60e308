import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { idOf, isLooser, type Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import { MAX_AGENT_DEPTH } from '../../contract/limits.ts';
import type { Fields } from '../../contract/registry.ts';
import type { Handler } from '../../kernel/handlers.ts';
import { newId } from '../../kernel/ids.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Env } from '../../platform/environment.ts';
import { checkProfile } from '../access/index.ts';
import type { Folders } from '../folders/index.ts';
import { folderFor, type TerminalsFeature } from '../terminals/index.ts';
import { requireCli } from './discovery.ts';
import { isCommand, messagesOf, wordsOf } from './messages.ts';
import { providerOf } from './providers/index.ts';
import type { Records } from './records.ts';

const MAX_TITLE_CHARS = 60;

type Parts = {
  kernel: Kernel;
  records: Records;
  terminals: TerminalsFeature;
  folders: Folders;
  onLaunched: (id: string) => void;
};

function titleFrom(prompt: string) {
  const line = prompt.trim().split('\n', 1).join('');
  return line.length > MAX_TITLE_CHARS
    ? `${line
        .slice(0, MAX_TITLE_CHARS)
        .replace(/\s+\S*$/, '')
        .toWellFormed()}…`
    : line;
}

/** CLIs send loopback traffic to a configured proxy, which cannot reach us. */
function withoutProxy({ NO_PROXY, no_proxy: lower = NO_PROXY }: Env) {
  const hosts = lower === '*' ? lower : [lower, '127.0.0.1'].filter(Boolean).join(',');
  return { NO_PROXY: hosts, no_proxy: hosts };
}

/** Ends what an agent was given for its run: its token and its launch files. */
export function release({ callers, home }: Kernel, id: string) {
  callers.revoke(id);
  rmSync(join(home.launches, id), { recursive: true, force: true });
}

export function createLaunch({ kernel, records, terminals, folders, onLaunched }: Parts): Handler<'agent.launch'> {
  const { callers, home, url, db } = kernel;

  function depthOf(id: string): number {
    const owner = records.find(id)?.owner;
    return owner === undefined ? 0 : 1 + depthOf(owner);
  }

  function settle(input: Fields<'agent.launch'>, caller: Caller) {
    const provider = providerOf(input.provider);
    const cwd = folderFor(caller, input.cwd);
    const profile = input.profile ?? (caller.kind === 'person' ? (folders.lastProfile(cwd) ?? 'ask') : caller.profile);
    if (caller.kind !== 'person') {
      if (isLooser(profile, caller.profile))
        throw new SkerryError(
          'FORBIDDEN',
          `Your profile is ${caller.profile}, so you cannot launch an agent with ${profile}.`,
        );
      if (input.args?.length)
        throw new SkerryError('FORBIDDEN', 'Only the person may pass arguments to an agent CLI. Leave args out.');
      if (depthOf(caller.id) >= MAX_AGENT_DEPTH)
        throw new SkerryError(
          'FORBIDDEN',
          `Agents may be nested ${MAX_AGENT_DEPTH} deep, and you are at that depth. Do the work yourself.`,
        );
    }
    checkProfile(profile);
    return { provider, cwd, profile };
  }

  return {
    intent(input, { caller }) {
      const { provider, cwd, profile } = settle(input, caller);
      const terms = [`profile ${profile}`, input.model && `model ${input.model}`].filter(Boolean).join(', ');
      return {
        type: 'text',
        lead: `Wants to start ${provider.name} in ${cwd} (${terms})`,
        text: input.prompt ?? 'With no prompt.',
      };
    },

    async run(input, { caller }) {
      const { provider, cwd, profile } = settle(input, caller);
      const { file, env } = requireCli(provider, await terminals.environmentFor(caller, input.env));
      const { model, args = [] } = input;
      const [id, terminalId] = [newId('a'), newId('t')];
      const title = input.title ?? (input.prompt ? titleFrom(input.prompt) : `${provider.name} in ${basename(cwd)}`);
      const prompt = input.prompt && wordsOf(caller, input.prompt);

      function writeFile(name: string, content: string) {
        mkdirSync(join(home.launches, id), { recursive: true });
        writeFileSync(join(home.launches, id, name), content);
        return join(home.launches, id, name);
      }

      try {
        const plan = provider.plan({ cwd, profile, prompt, model, args, env, url, writeFile });
        const token = callers.admit({ kind: 'agent', id, name: title, profile, cwd });
        const run = {
          file,
          args: plan.args,
          env,
          ownEnv: { ...withoutProxy(env), ...plan.env, SKERRY_URL: url, SKERRY_TOKEN: token },
        };
        const fields = {
          id,
          provider: provider.id,
          title,
          terminalId,
          cwd,
          profile,
          model,
          owner: idOf(caller),
          createdAt: Date.now(),
        };

        await terminals.open({ id: terminalId, title, cwd, owner: id, agentId: id }, run, caller, () => {
          records.save({ ...fields, activity: { phase: 'starting' }, memo: plan.memo ?? {}, hasDraft: false }, caller);
          // It travels in the arguments, and is confirmed like any other message.
          if (prompt && !isCommand(prompt)) messagesOf(db, id).add(caller, prompt, 'handed');
          if (caller.kind === 'person') folders.remember({ path: cwd, profile });
          db.afterCommit(() => onLaunched(id));
        });
      } catch (error) {
        release(kernel, id);
        throw error;
      }
      return { id, terminalId, cwd };
    },
  };
}
