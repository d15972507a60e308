import { z } from 'zod';
import type { Caller } from './caller.ts';
import { opens } from './device-grants.ts';
import { grantsAction } from './permissions.ts';

export type Policy = {
  summary: string;
  /**
   * A `report` tells Skerry about the caller itself, so no profile forbids it.
   * Reports and changes take a `requestId`.
   */
  effect: 'read' | 'change' | 'report';
  callers: readonly Caller['kind'][];
  /** Used by Skerry's own parts: left out of help, tool lists and the reference. */
  internal?: true;
  /** In the default MCP tool list, whose every token each agent pays for on each turn. The guide has the others. */
  listed?: true;
  /** A key press or a gesture, which is not journaled by default, nor in the activity record when the person makes it. */
  routine?: true;
  /** The reply holds a credential, so it is never written to disk. */
  secret?: true;
};

export const PERSON = ['person'] as const;
export const ANYONE = ['person', 'agent', 'link'] as const;

/** The usual policies. Most changes have nothing to reply. */
export const read = { effect: 'read', callers: ANYONE } as const;
export const change = { effect: 'change', callers: ANYONE, output: {} } as const;

const requestId = z
  .string()
  .min(1)
  .max(200)
  .optional()
  .meta({ unlisted: 'everywhere', description: 'Repeat it to get the first result, with no second run' });

/** Declares an action. Every transport, the CLI and the reference are derived from these. */
export function action<In extends z.ZodRawShape, Out extends z.ZodRawShape>(
  definition: Policy & {
    input: In;
    output: Out;
    /** Fields that the CLI also takes as arguments, in order. */
    positional?: (keyof In & string)[];
  },
) {
  const { input, output, positional = [], ...policy } = definition;
  const fields = z.strictObject(input);
  const accepted: z.ZodObject = policy.effect === 'read' ? fields : fields.extend({ requestId });
  return { ...policy, positional: positional as string[], fields, accepted, output: z.object(output) };
}

export function mayCall(caller: Caller, name: string, policy: Policy) {
  if (caller.kind === 'plugin') return grantsAction(caller.permissions ?? [], name);
  if (caller.kind === 'person' && caller.device) return opens(caller.device.grants, 'actions', name);
  if (!policy.callers.includes(caller.kind)) return false;
  return caller.kind === 'person' || caller.profile !== 'plan' || policy.effect !== 'change';
}
