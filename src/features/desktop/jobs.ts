/** Commands in a desktop. Starting one is a change only until it runs: from then on, others may act beside it. */
import type { Launch } from '../../contract/desktop-wire.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { jobActions } from '../../contract/job.ts';
import type { Call, HandlersOf } from '../../kernel/handlers.ts';
import { newId } from '../../kernel/ids.ts';
import { taskOf, type Parts } from './parts.ts';

/** Beyond its limit, a job needs a moment to be ended. */
const ENDING_MS = 10_000;

export function jobHandlers({ kernel, records, sessions, reader, drive, commandIntent }: Parts) {
  kernel.control.onStop(() => {
    for (const { id } of records.all().filter(({ status }) => status === 'running'))
      sessions
        .ask(id)('stopJobs', { minAgeMs: 0 })
        .catch((error: unknown) => kernel.log.error(`${id} kept its jobs`, error));
  });

  async function launch(id: string, { task, ...given }: Omit<Launch, 'id' | 'task'> & { task?: string }, call: Call) {
    const job = newId('j');
    await drive(id, { ...call, what: given.kind, epoch: 'any' }, (ask) =>
      ask('launch', { id: job, task: taskOf(call.caller, task), ...given }),
    );
    return job;
  }

  /** It holds through the death of a worker, since the next one finds the job again. */
  async function wait(id: string, job: string, timeoutMs: number, call: Call) {
    const deadline = Date.now() + timeoutMs;
    const { stream } = await sessions.workerOf(id);
    try {
      return await reader(id, call.caller)(
        'awaitJob',
        { id: job, timeoutMs },
        { signal: call.signal, timeoutMs: timeoutMs + ENDING_MS },
      );
    } catch (error) {
      if (!stream.destroyed) throw error;
      return wait(id, job, Math.max(0, deadline - Date.now()), call);
    }
  }

  return {
    'desktop.run': {
      intent: commandIntent,
      async run({ id, command, task, timeoutMs }, call) {
        const job = await launch(id, { kind: 'run', command, task, limitMs: timeoutMs }, call);
        const { status, exitCode, output } = await wait(id, job, timeoutMs + ENDING_MS, call).catch(
          (error: unknown) => {
            if (call.signal.aborted)
              sessions
                .ask(id)('stopJob', { id: job })
                .catch(() => undefined);
            throw error;
          },
        );
        if (status === 'exited' || status === 'timed-out')
          return { output, exitCode, timedOut: status === 'timed-out' };
        if (status === 'stopped') throw new SkerryError('STOPPED', `${job} was stopped. job.wait shows its output.`);
        kernel.leases.get(id).block(call.caller, 'run');
        throw new SkerryError(
          'OUTCOME_UNKNOWN',
          `${job} was killed from outside and left no result. Look, then call desktop.recover.`,
        );
      },
    },
    'job.start': {
      intent: commandIntent,
      run: async ({ id, ...given }, call) => ({ job: await launch(id, { kind: 'job', ...given }, call) }),
    },
    'job.list': ({ id }, { caller }) => reader(id, caller)('jobs', {}),
    async 'job.wait'({ id, job, timeoutMs }, call) {
      const state = await wait(id, job, timeoutMs, call);
      return { ...state, timedOut: state.status === 'running' };
    },
    // Ending twice is ending once, so it needs no turn, and works while the desktop is blocked.
    'job.stop'({ id, job }, { caller }) {
      const ask = reader(id, caller);
      kernel.leases.get(id).refuseIfHeld(caller);
      return ask('stopJob', { id: job });
    },
  } satisfies HandlersOf<typeof jobActions>;
}
