import { setTimeout as sleep } from 'node:timers/promises';
import { isDiskFull, messageOf } from '../../contract/errors.ts';
import type { Parts } from './parts.ts';
import type { Runs } from './runs.ts';

const PERSON = { kind: 'person' } as const;

const FULL_DISK_PAUSE_MS = 1000;

/** Takes up the agents that still run, and brings back those that a reboot or `skerry quit` ended. */
export function recoverAgents({ kernel, records, terminals, settings, environments }: Parts, runs: Runs) {
  const how = settings.current().restoreAgents;
  for (const { id, terminalId, condition } of records.all()) {
    const terminal = terminals.find(terminalId);
    // A daemon that died in the middle of a resume leaves a process whose token is about to be revoked.
    if (condition.phase === 'exited' && terminal?.status === 'running') void terminals.close(terminalId);
    if (condition.phase === 'exited') continue;
    if (terminal?.status === 'running') runs.attend(id);
    else runs.onExit(id, terminal?.exitCode);
  }
  for (const { id } of kernel.callers.delegates('agent')) if (!runs.find(id)) runs.release(id);
  environments.disown((id) => !records.find(id));

  for (const { id, condition, terminalId } of records.all()) {
    if (condition.phase !== 'exited' || condition.closed || condition.reason) continue;
    // A shutdown may end an agent before it ends the daemon, which then sees the exit.
    if (condition.exitCode !== undefined && !(kernel.keeper.isNew && terminals.wasInterrupted(terminalId))) continue;
    if (how === 'off' || terminals.find(terminalId)?.restore === false)
      records.update(id, { condition: { ...condition, closed: true } });
    else runs.restoring.add(id);
  }

  async function bringBack(id: string) {
    try {
      await runs.resume(id, { env: await terminals.environmentFor(PERSON), fresh: how === 'fresh' }, PERSON);
      if (!runs.restoring.has(id)) await runs.close(id);
    } catch (error) {
      if (isDiskFull(error)) {
        await sleep(FULL_DISK_PAUSE_MS);
        if (runs.restoring.has(id)) await bringBack(id);
        return;
      }
      const reason = `It could not be restored. ${messageOf(error)}`;
      await kernel.db.surely(
        () => records.find(id) && !runs.find(id) && records.update(id, { condition: { phase: 'exited', reason } }),
      );
    }
  }

  /** In the order of their launch, so parents come before their children. */
  async function restore() {
    for (const id of runs.restoring) {
      await bringBack(id);
      runs.restoring.delete(id);
    }
  }
  void restore();
}
