/** A run's life: from its start, or the daemon's, to its end. */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { isLooser, type Caller } from '../../contract/caller.ts';
import { messageOf, SkerryError } from '../../contract/errors.ts';
import { MAX_RESULT_CHARS, MAX_RUNNING_WORKFLOWS } from '../../contract/limits.ts';
import type { Run } from '../../contract/workflow.ts';
import type { Env } from '../../platform/environment.ts';
import { resolveFolder } from '../../platform/folders.ts';
import { replaceFile } from '../../platform/home.ts';
import { installation } from '../../platform/installation.ts';
import { runScript, type StepCall } from './engine.ts';
import type { Parts } from './parts.ts';
import { createProgress, NO_PROGRESS } from './progress.ts';
import type { Setup, StepRow } from './records.ts';
import { checkSchema } from './schemas.ts';
import { readNested } from './sources.ts';
import { createSteps } from './steps.ts';
import { openThread, type Thread } from './thread.ts';

const PUBLISH_MS = 100;

export function createRuns(parts: Parts) {
  const { kernel, records, crew, agents } = parts;
  const { db, home, log } = kernel;
  const live = new Map<string, { stop(reason: string): void; onSpending(): void; ended: Promise<void> }>();
  crew.onSpending((id) => live.get(id)?.onSpending());

  const folderOf = (id: string) => join(home.files, 'workflows', id);

  function saveFile({ id, name, status, error }: Run, { attempt }: Setup) {
    const saved = { name, status, error, result: records.result(id), steps: records.steps(id, attempt) };
    mkdirSync(folderOf(id), { recursive: true });
    replaceFile(join(folderOf(id), 'result.json'), `${JSON.stringify(saved, undefined, 2)}\n`);
  }

  function attend(first: Run, setup: Setup, thread: Thread, env?: Env) {
    const { id, budget } = first;
    const life = new AbortController();
    const { signal } = life;
    let { name } = first;
    let timer: NodeJS.Timeout | undefined;

    const current = (): Run => ({ ...first, name, ...progress.shown(), ...crew.usage(id) });
    function publishSoon() {
      if (signal.aborted) return;
      const publish = () => db.surely(() => records.publish(current())).finally(() => (timer = undefined));
      timer ??= setTimeout(() => void publish(), PUBLISH_MS);
    }
    const progress = createProgress(publishSoon);
    const doStep = createSteps(parts, { id, name: () => name, setup, env, thread, signal });
    const spent = () => (budget === undefined ? undefined : (crew.usage(id)?.tokens ?? 0));

    function stop(reason: string) {
      life.abort(new Error(reason));
      thread.close(reason);
    }

    /** A new step needs some budget left. Those under way are stopped only once it is overdrawn. */
    function stopIfLeftUnder(tokens: number) {
      if (budget !== undefined && budget - (spent() ?? 0) < tokens)
        stop(`Its budget of ${budget} tokens is spent. Resume it with a larger one.`);
    }

    function onSpending() {
      stopIfLeftUnder(0);
      publishSoon();
    }

    /** An earlier step may make the folder, so this fails nothing. */
    function warnOfFolder(cwd: string) {
      try {
        resolveFolder(cwd, setup.cwd);
      } catch (error) {
        const warning = `A step would fail as things are now. ${messageOf(error)}`;
        if (!progress.shown().log.includes(warning)) progress.log([warning]);
      }
    }

    function check(call: StepCall) {
      if (call.type !== 'agent') return;
      if (call.schema) checkSchema(call.schema);
      if (first.dryRun && call.cwd && ['local', 'worktree'].includes(call.environment?.kind ?? 'local'))
        warnOfFolder(call.cwd);
      if (call.profile && isLooser(call.profile, setup.profile))
        throw new Error(`The run's profile is ${setup.profile}, so a step cannot have ${call.profile}.`);
      const provider = call.provider ?? setup.provider;
      if (provider !== undefined) agents.requireProvider(provider);
      else if (!first.dryRun) throw new Error('No agent CLI is installed. `skerry doctor` says how to get one.');
    }

    function load(nested: string) {
      const source = (Object.hasOwn(setup.nested, nested) && setup.nested[nested]) || readNested(nested, setup.source);
      setup.nested = { ...setup.nested, [nested]: source };
      records.saveSetup(id, setup);
      return source;
    }

    async function perform(call: StepCall, step: StepRow) {
      if (call.type === 'agent' && !step.agentId) stopIfLeftUnder(1);
      signal.throwIfAborted();
      const value = await doStep(call, step);
      if (budget !== undefined && step.agentId) await crew.awaitUsage(step.agentId);
      return value;
    }

    async function runToOutcome(): Promise<{ result?: string; error?: string }> {
      try {
        const result = await runScript({
          id,
          setup,
          budget,
          isDry: first.dryRun === true,
          thread,
          records,
          progress,
          signal,
          db,
          load,
          check,
          perform,
          spent,
          onName(given) {
            name = given;
            publishSoon();
          },
          onDone: async ({ agentId }) => (agentId ? crew.close(id, agentId) : undefined),
        });
        const isTooLong = (result?.length ?? 0) > MAX_RESULT_CHARS;
        return isTooLong ? { error: `Its result is over ${MAX_RESULT_CHARS} characters.` } : { result };
      } catch (cause) {
        return { error: messageOf(cause) };
      }
    }

    async function toEnd() {
      const { result, error } = await runToOutcome();
      stop('The run has ended.');
      clearTimeout(timer);
      await crew.closeAll(id);
      const run: Run = { ...current(), active: [], status: error === undefined ? 'done' : 'failed', error };
      await db.surely(() => records.publish(run, undefined, () => records.saveResult(id, result)));
      live.delete(id);
      if (!run.dryRun) saveFile(run, setup);
    }

    const ended = Promise.resolve()
      .then(toEnd)
      .catch((error: unknown) => log.error(`The end of ${id}, or its result.json, could not be written`, error));
    live.set(id, { stop, ended, onSpending });
    return ended;
  }

  async function compiled({ source }: Setup) {
    const thread = openThread(installation.script);
    const { error } = await thread.request('compile', source);
    if (error === undefined) return thread;
    thread.close();
    throw new SkerryError('BAD_REQUEST', error);
  }

  return {
    folderOf,

    /** Resolves once the script is known to compile, and the run is recorded. */
    async begin(run: Omit<Run, 'status' | keyof typeof NO_PROGRESS>, setup: Setup, by: Caller, env?: Env) {
      if (live.size >= MAX_RUNNING_WORKFLOWS)
        throw new SkerryError(
          'BUSY',
          `${live.size} workflows are running, which is the limit. Wait for one, or cancel it.`,
        );
      const thread = await compiled(setup);
      const first: Run = { ...run, ...NO_PROGRESS, status: 'running', error: undefined };
      try {
        if (live.has(run.id)) throw new SkerryError('BUSY', `${run.id} is running.`);
        db.durably(() =>
          records.publish(first, by, () => {
            records.saveSetup(run.id, setup);
            records.saveResult(run.id);
            records.keepOnlyDone(run.id);
          }),
        );
      } catch (error) {
        thread.close();
        throw error;
      }
      return { ended: attend(first, setup, thread, env) };
    },

    /** The environment that it began with is never stored, but the keeper still has that of its agents. */
    async carryOn(run: Run) {
      const setup = records.setup(run.id);
      const thread = openThread(installation.script);
      const compiling = thread.request('compile', setup.source);
      const sibling = agents.list().findLast(({ owner }) => owner === run.id);
      const { env } = sibling ? await kernel.keeper.request('environment', { id: sibling.terminalId }) : {};
      void attend(run, setup, thread, env);
      const underWay = records
        .steps(run.id, setup.attempt)
        .filter(({ result, error }) => result === undefined && error === undefined);
      await Promise.all([
        compiling,
        crew.closeAll(
          run.id,
          underWay.map(({ agentId }) => agentId),
        ),
      ]);
    },

    async cancel(id: string, reason: string) {
      const run = live.get(id);
      run?.stop(reason);
      await run?.ended;
    },
  };
}

export type Runs = ReturnType<typeof createRuns>;
