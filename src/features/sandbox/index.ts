/** The OS sandbox: what a terminal in one may touch, and its requests. The sandbox itself runs in that terminal. */
import type { Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Env } from '../../platform/environment.ts';
import { installation } from '../../platform/installation.ts';
import { disarmed } from '../../platform/sandbox-support.ts';
import type { GuardFeature } from '../guard/index.ts';
import type { SettingsFeature } from '../settings/index.ts';
import type { Confine, TerminalsFeature } from '../terminals/index.ts';
import { CLIS } from './clis.ts';
import { cliFolder } from './home-access.ts';
import { policyFor } from './policy.ts';
import { createReservations } from './reservations.ts';

export { loopbackPorts } from './network.ts';
export { pathBeyond, requireSandbox, rootsOf } from './policy.ts';

const NEW_HOST = 'Its sandbox has not reached this host before. Whatever the agent can read could be sent there.';

/** Where a provider's CLI keeps its own files, transcripts among them. */
export const folderOfCli = (provider: string, env: Env) => CLIS[provider] && cliFolder(CLIS[provider], env);

/** For when no sandbox runs, and no daemon. */
export const releaseNames = (db: Kernel['db']) => createReservations(db).sweep([]);

export function startSandbox(kernel: Kernel, settings: SettingsFeature, guard: GuardFeature) {
  const reservations = createReservations(kernel.db);

  const confine: Confine = (confinement, command) => {
    const policy = policyFor(confinement, kernel, settings.current(), reservations.reserve);
    reservations.starting.set(confinement.id, confinement.project);
    return {
      file: process.execPath,
      args: [installation.sandbox.outside, JSON.stringify(policy), ...command],
      env: disarmed(confinement.env),
    };
  };

  /** Terminals need `confine` to start, so this follows them. */
  function attend(terminals: TerminalsFeature): Handlers<'sandbox'> {
    reservations.sweep(terminals.list());
    kernel.events.subscribe((event) => {
      if (event.type !== 'terminal.changed' || !event.terminal.sandbox) return;
      if (event.terminal.status === 'running') reservations.starting.delete(event.terminal.id);
      else reservations.sweep(terminals.list());
    });

    function ownerOf(id: string, caller: Caller) {
      const { owner, sandbox, status } = terminals.find(id) ?? {};
      if (caller.kind !== 'person' && owner === caller.id && sandbox && status === 'running')
        return { ...caller, cwd: sandbox };
      throw new SkerryError('FORBIDDEN', `${id} is not a running sandbox of yours.`);
    }

    return {
      async 'sandbox.reach'({ id, host, port }, { caller, signal }) {
        const text = `${host}:${port}`;
        const subject = () => ({ type: 'text', lead: 'Wants to reach a new host', text }) as const;
        // A repeat after a restart joins the item, and a later run is asked anew.
        const key = `${terminals.find(id)?.pid} ${text}`;
        const from = ownerOf(id, caller);
        return { allowed: await guard.approve({ from, stage: 'prompt', deeds: [], subject, key }, NEW_HOST, signal) };
      },
      'sandbox.serve'({ id, ports }, { caller }) {
        ownerOf(id, caller);
        terminals.setPorts(id, ports);
      },
    };
  }

  return { confine, attend };
}
