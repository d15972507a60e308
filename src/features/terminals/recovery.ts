/** At boot: reconciles the records with the keeper, which may have run on without us, or may be new. */
import type { Settings } from '../../contract/settings.ts';
import type { Terminal } from '../../contract/terminal.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { endFamily } from '../../platform/ending.ts';
import { inheritable } from '../../platform/environment.ts';
import { environmentOf } from '../../platform/processes.ts';
import type { Records } from './records.ts';
import { isOwnShell, nearestFolder, shellFor } from './shell.ts';
import type { Terminals } from './terminals.ts';

/** A program that ignores the hang-up outlives a killed keeper, and would then run beside the one that replaces it. */
async function endSurvivors(all: Terminal[]) {
  const bySession = new Map(all.filter(({ status }) => status === 'running').map(({ pid, id }) => [pid, id]));
  // After a reboot the number is another program's.
  if (bySession.size > 0)
    await endFamily(
      ({ pid, session }) => bySession.has(session) && environmentOf(pid).SKERRY_TERMINAL === bySession.get(session),
    );
}

export async function recover(
  { keeper, log, searchIndex }: Kernel,
  records: Records,
  terminals: Terminals,
  settings: Settings,
) {
  /** Its keeper is gone. Only a shell is started again: a command may not be safe to run twice. */
  async function restore(terminal: Terminal) {
    const { id, agentId, status } = terminal;
    const wasRunning = status === 'running' || records.wasInterrupted(id);
    if (status === 'running') records.markExit(id, { interrupted: true });
    if (agentId) return;
    if (!settings.restoreTerminals || !terminal.restore) return terminals.remove(id);
    if (!wasRunning || !isOwnShell(terminal)) return;
    const env = inheritable(process.env);
    records.update(id, { cwd: nearestFolder(terminal.cwd) });
    await terminals.restart(id, { ...shellFor(undefined, env, settings.shell), env });
  }

  async function reconcile(terminal: Terminal) {
    const { id, status, cols, rows } = terminal;
    const { running, pid, exitCode, start, end } = await keeper.request('state', { id });
    records.pruneSizes(id, start);
    if (pid === undefined) {
      if (!keeper.isNew && status === 'exited') return undefined;
      records.rewindSizes(id, { offset: end, cols, rows });
      searchIndex.forget(id, end);
      return restore(terminal);
    }
    if (!running) return status === 'running' ? records.markExit(id, { exitCode }) : undefined;
    // The last daemon may have died between telling the keeper and recording it, or the other way round.
    if (status === 'exited') records.markRunning(id, pid);
    await keeper.request('resize', { id, size: { cols, rows } });
    return void terminals.live(id);
  }

  const all = records.list();
  if (keeper.isNew) await endSurvivors(all);
  const failed = (id: string) => (error: unknown) => log.error(`${id} could not be restored`, error);
  await Promise.all(all.map((terminal) => reconcile(terminal).catch(failed(terminal.id))));
}
