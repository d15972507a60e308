/** The guard's gate, for the CLIs whose hooks have Claude Code's shape. It needs no other hook, so it holds with status hooks off. */
import { z } from 'zod';
import { UNCHECKED } from '../../../contract/refusals.ts';
import { shellQuote } from '../../../contract/shell-quote.ts';
import type { Hook, Host } from '../provider.ts';
import { HOOK_COMMAND } from './hooks.ts';
import type { Tools } from './tool-calls.ts';

/** These CLIs run the call after any failure of a hook but exit code 2, a Node that cannot start included. */
export const GATE_COMMAND = `${HOOK_COMMAND} --gate || { echo ${shellQuote(UNCHECKED)} >&2; exit 2; }`;

const IsGate = z.object({ hook_event_name: z.literal('PreToolUse') });

const Gate = z.object({
  cwd: z.string().optional(),
  tool_name: z.string(),
  tool_input: z.union([z.record(z.string(), z.unknown()), z.string().transform((text) => ({ text }))]),
});

const decide = (permissionDecision: 'deny' | 'ask', permissionDecisionReason: string) => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason },
});

/**
 * The reply that stops a call, if this payload is the gate's and the call must be stopped. "No objection" is no reply,
 * since `allow` would skip the CLI's own prompt. `canAsk` is for a CLI that prompts when it is told to.
 */
export async function stopAtGate(raw: unknown, host: Host, tools: Tools, hook: Hook, canAsk = false) {
  if (!IsGate.safeParse(raw).success) return undefined;
  const payload = Gate.safeParse(raw).data;
  if (!payload) return decide('deny', UNCHECKED);

  const call = tools.describe({ name: payload.tool_name, input: payload.tool_input }, payload.cwd ?? host.cwd);
  const { refusal, concern } = await host.permit({ ...call, stage: 'gate', canAsk }, hook);
  if (refusal) return decide('deny', refusal.message);
  return concern === undefined ? undefined : decide('ask', concern);
}
