import { SkerryError } from '../../contract/errors.ts';
import { MAX_PLUGIN_CALLS_A_SECOND, MAX_PLUGIN_CALLS_AT_ONCE } from '../../contract/limits.ts';
import type { Dispatch } from '../../kernel/pipeline.ts';
import { perSecond } from '../../kernel/rate.ts';
import type { Records } from './records.ts';

/** A plugin holds no token. Its frames and its service call through here, in its name and within its rate. */
export function createCalls(records: Records, dispatch: Dispatch) {
  const meters = new Map<string, { mayCall: () => boolean; open: number }>();

  return async function callAs(id: string, action: string, input: unknown, signal: AbortSignal) {
    const plugin = records.get(id);
    if (!plugin.enabled) throw new SkerryError('FORBIDDEN', `The plugin ${id} is disabled.`);
    const meter = meters.get(id) ?? { mayCall: perSecond(MAX_PLUGIN_CALLS_A_SECOND), open: 0 };
    meters.set(id, meter);
    if (!meter.mayCall() || meter.open >= MAX_PLUGIN_CALLS_AT_ONCE)
      throw new SkerryError(
        'BUSY',
        `A plugin may make ${MAX_PLUGIN_CALLS_A_SECOND} calls a second, and ${MAX_PLUGIN_CALLS_AT_ONCE} at once.`,
      );

    const caller = records.callerOf(plugin);
    meter.open++;
    try {
      return await dispatch(action, input ?? {}, { caller, owner: caller.id, route: 'socket', signal });
    } finally {
      meter.open--;
    }
  };
}

export type CallAs = ReturnType<typeof createCalls>;
