/** Oversight: the person's actions on Stop all and on the activity record, both of which the kernel keeps. */
import type { Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';

export function startOversight({ control, activity }: Kernel) {
  const handlers: Handlers<'control' | 'activity'> = {
    'control.stop': (_, { caller }) => control.stop(caller),
    'control.resume': (_, { caller }) => control.resume(caller),
    'activity.list': activity.list,
    'activity.verify': activity.verify,
  };
  return { handlers };
}
