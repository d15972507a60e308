import { messageOf } from '../../contract/errors.ts';
import type { Parts } from './parts.ts';
import type { Runs } from './runs.ts';

const PERSON = { kind: 'person' } as const;

/** Takes up the agents that still run, and brings back those that a reboot or `skerry quit` ended. */
export function recoverAgents({ kernel, records, terminals, settings }: Parts, runs: Runs) {
  for (const { id, terminalId, activity } of records.all()) {
    const terminal = terminals.find(terminalId);
    // A daemon that died in the middle of a resume leaves a process whose token is about to be revoked.
    if (activity.phase === 'exited' && terminal?.status === 'running') void runs.close(id);
    if (activity.phase === 'exited') continue;
    if (terminal?.status === 'running') runs.attend(id);
    else runs.onExit(id, terminal?.exitCode);
  }
  for (const { id } of kernel.callers.delegates('agent')) if (!runs.find(id)) runs.release(id);

  /** In the order of their launch, so parents come before their children. */
  async function restore() {
    const how = settings.current().restoreAgents;
    for (const { id, activity, terminalId } of records.all()) {
      if (activity.phase !== 'exited' || activity.closed || activity.reason) continue;
      // A shutdown may end an agent before it ends the daemon, which then sees the exit.
      if (activity.exitCode !== undefined && !(kernel.keeper.isNew && terminals.wasInterrupted(terminalId))) continue;
      try {
        if (how === 'off' || terminals.find(terminalId)?.restore === false)
          records.update(id, { activity: { ...activity, closed: true } });
        else await runs.resume(id, { env: await terminals.environmentFor(PERSON), fresh: how === 'fresh' }, PERSON);
      } catch (error) {
        if (records.find(id) && !runs.find(id))
          records.update(id, { activity: { ...activity, reason: `It could not be restored. ${messageOf(error)}` } });
      }
    }
  }
  void restore();
}
