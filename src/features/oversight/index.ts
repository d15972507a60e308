/** Oversight: the person's actions on Stop all, control and the activity record, all of which the kernel keeps. */
import { isAutomated } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Inbox } from '../inbox/index.ts';
import { askAboutOutcomes } from './outcomes.ts';

export function startOversight(kernel: Kernel, inbox: Inbox) {
  const { control, leases, activity } = kernel;
  askAboutOutcomes(kernel, inbox);

  const handlers: Handlers<'control' | 'activity'> = {
    'control.stop': (_, { caller }) => control.stop(caller),
    'control.resume': (_, { caller }) => control.resume(caller),
    'control.take': ({ resource, leaseMs }, { caller }) => ({ lease: leases.get(resource).take(caller, leaseMs) }),
    'control.renew': ({ resource, lease }) => void leases.get(resource).renew(lease),
    'control.release'({ resource }, { caller }) {
      if (isAutomated(caller))
        throw new SkerryError('FORBIDDEN', 'Only the person may hand back, from a view or their own terminal.');
      leases.get(resource).release(caller);
    },
    'control.recover': ({ resource }, { caller }) => leases.get(resource).recover(caller),
    'activity.list'(filters) {
      const { rows, more } = activity.list(filters);
      const described = rows.map((row) =>
        row.target?.startsWith('i_') ? { ...row, asker: inbox.askerOf(row.target) } : row,
      );
      return { rows: described, more };
    },
    'activity.verify': activity.verify,
  };
  return { handlers };
}
