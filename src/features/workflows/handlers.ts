import { rmSync } from 'node:fs';
import { availableParallelism, homedir } from 'node:os';
import { basename, dirname, isAbsolute } from 'node:path';
import { idOf, isLooser, isRun, type Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Fields } from '../../contract/registry.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import { newId } from '../../kernel/ids.ts';
import { waitFor } from '../../kernel/topic.ts';
import { folderFor } from '../terminals/index.ts';
import type { Parts } from './parts.ts';
import { planOf } from './plan.ts';
import type { Setup } from './records.ts';
import type { Runs } from './runs.ts';
import { readSource, sourceOf } from './sources.ts';

const KEPT_DRY_RUNS = 10;

const USUAL_CONCURRENCY = Math.min(16, Math.max(2, availableParallelism() - 2));

type Own = Omit<Handlers<'workflow'>, 'workflow.promote' | 'workflow.start'>;

const read = (file: string, caller: Caller) =>
  caller.kind === 'person' ? readSource(file, homedir()) : readSource(file, caller.cwd, caller.cwd);

function givenSource(file: string | undefined, script: string | undefined, caller: Caller) {
  if (file === undefined && script) return sourceOf(script);
  if (file !== undefined && script === undefined) return read(file, caller);
  throw new SkerryError('BAD_REQUEST', 'Give either `file` or `script`.');
}

/** One approval covers the script and the agents that it starts. Those still ask as their profile says. */
const approvalOf = ({ source, args, cwd, profile }: Setup) =>
  ({
    type: 'text',
    lead: `Wants to run a workflow in ${cwd} (profile ${profile})`,
    text: `// args: ${JSON.stringify(args)}\n${source.text}`,
  }) as const;

export function createHandlers({ kernel: { events }, agents, records, crew }: Parts, runs: Runs): Own {
  function refuseStep(id: string) {
    const owner = agents.find(id)?.owner;
    if (isRun(id))
      throw new SkerryError('FORBIDDEN', 'You are a step of a workflow, and cannot run one. Do the work yourself.');
    if (owner !== undefined) refuseStep(owner);
  }

  function setupOf({ file, script, args = {}, ...input }: Fields<'workflow.run'>, caller: Caller): Setup {
    refuseStep(idOf(caller));
    const source = givenSource(file, script, caller);

    const isPerson = caller.kind === 'person';
    const cwd = folderFor(caller, input.cwd ?? (isPerson && file ? dirname(source.file) : undefined));
    const profile = input.profile ?? agents.launch.usualProfile(caller, cwd);
    if (!isPerson && isLooser(profile, caller.profile))
      throw new SkerryError('FORBIDDEN', `Your profile is ${caller.profile}, so your workflow cannot have ${profile}.`);
    const provider = input.provider ?? agents.usualProvider(caller, input.env);
    return {
      caller,
      attempt: 1,
      source,
      nested: {},
      args,
      cwd,
      provider,
      profile,
      concurrency: input.concurrency ?? USUAL_CONCURRENCY,
    };
  }

  function own(id: string, caller: Caller) {
    const run = records.get(id);
    if (caller.kind === 'person' || run.owner === caller.id) return run;
    throw new SkerryError('FORBIDDEN', `You did not run ${id}, so you may only read it.`);
  }

  function ended(id: string, caller: Caller) {
    const run = own(id, caller);
    if (run.status === 'running') throw new SkerryError('BUSY', `${id} is running. Cancel it first.`);
    return run;
  }

  /** It keeps its first caller, so the person's resume gives an agent's script nothing more. */
  function nextSetup({ id, script }: Fields<'workflow.resume'>, caller: Caller): Setup {
    if (ended(id, caller).dryRun)
      throw new SkerryError('BAD_REQUEST', `${id} is a dry run. Run its file without dryRun.`);
    const last = records.setup(id);
    const { file } = last.source;
    if (script !== undefined && isAbsolute(file))
      throw new SkerryError('BAD_REQUEST', `${id} runs ${file}. Edit that file.`);
    if (last.caller.kind === 'agent' && !agents.find(last.caller.id))
      throw new SkerryError(
        'STALE',
        `The agent that ran ${id} was removed, so it cannot go on in its name. Run it anew.`,
      );
    let { source } = last;
    if (isAbsolute(file)) source = read(file, last.caller);
    else if (script) source = sourceOf(script);
    return { ...last, attempt: last.attempt + 1, source, nested: {} };
  }

  function outcomeOf(id: string) {
    const { status, error } = records.get(id);
    return { status, result: records.result(id), error };
  }

  return {
    'workflow.run': {
      intent(input, { caller }) {
        const setup = setupOf(input, caller);
        return input.dryRun ? undefined : approvalOf(setup);
      },
      async run(input, { caller }) {
        const setup = setupOf(input, caller);
        const id = newId('r');
        const { file } = setup.source;
        const run = {
          id,
          name: basename(file),
          file: input.file && file,
          owner: idOf(caller),
          budget: input.budget,
          createdAt: Date.now(),
        };
        const begun = await runs.begin({ ...run, dryRun: input.dryRun || undefined }, setup, caller, input.env);
        if (!input.dryRun) return { id };

        await begun.ended;
        const tried = records.get(id);
        const view = planOf(tried, records.steps(id, setup.attempt));
        const old = records
          .all()
          .filter(({ dryRun, status }) => dryRun && status !== 'running')
          .slice(0, -KEPT_DRY_RUNS);
        for (const each of old) records.remove(each.id);
        if (tried.status === 'failed') throw new SkerryError('BAD_REQUEST', view);
        return { id, view };
      },
    },

    'workflow.resume': {
      intent: (input, { caller }) => approvalOf(nextSetup(input, caller)),
      async run(input, { caller }) {
        const run = records.get(input.id);
        await runs.begin({ ...run, budget: input.budget ?? run.budget }, nextSetup(input, caller), caller, input.env);
      },
    },

    async 'workflow.wait'({ id, timeoutMs }, { signal }) {
      const hasEnded = await waitFor(events.subscribe, () => records.get(id).status !== 'running' || undefined, {
        signal,
        timeoutMs,
      });
      return { ...outcomeOf(id), timedOut: !hasEnded };
    },

    'workflow.list': () => ({ runs: records.all() }),

    'workflow.result'({ id, from, limit }) {
      const steps = records.steps(id, records.setup(id).attempt, from, limit + 1);
      return { ...outcomeOf(id), steps: steps.slice(0, limit), more: steps.length > limit };
    },

    'workflow.cancel': ({ id }, { caller }) => runs.cancel(own(id, caller).id, 'It was cancelled.'),

    async 'workflow.remove'({ id }, { caller }) {
      await crew.removeCards(ended(id, caller).id);
      records.remove(ended(id, caller).id, caller);
      rmSync(runs.folderOf(id), { recursive: true, force: true });
    },
  };
}
