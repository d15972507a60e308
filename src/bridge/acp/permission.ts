import type { RequestPermissionRequest, RequestPermissionResponse, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { beforeTool, isAllowed } from '../gate.ts';
import type { Link } from '../link.ts';
import type { Console } from './console.ts';
import { callOf, notesOf } from './updates.ts';

const CHANGES = new Set(['edit', 'delete', 'move', 'execute', 'switch_mode']);

/**
 * Skerry asks about its own tools itself. The protocol does not say whose tool a call is for, and a title may be
 * the model's own words, so this is known only for two agents.
 */
function isSkerryTool({ kind, title, _meta: meta }: ToolCallUpdate, agentName?: string) {
  if (agentName === 'Kimi Code CLI') return kind === 'other' && /^mcp__skerry__\w+$/.test(title ?? '');
  return (meta?.['gemini-cli'] as { mcp?: { server_name?: string } } | undefined)?.mcp?.server_name === 'skerry';
}

/** An answer is for this once, so an option that the agent would remember is never chosen. */
export async function answerPermission(
  { toolCall: call, options }: RequestPermissionRequest,
  { link, terminal, turn, agentName }: { link: Link; terminal: Console; turn: AbortSignal; agentName?: string },
): Promise<RequestPermissionResponse> {
  const refusal = await beforeTool(link, callOf(call), { changes: CHANGES.has(call.kind ?? ''), turn });
  if (refusal !== undefined) terminal.print(refusal);

  const shown = [`It asks for: ${call.title}`, call.rawInput && JSON.stringify(call.rawInput), notesOf(call)];
  const askHere = (signal: AbortSignal) => terminal.confirm(shown.filter(Boolean).join('\n'), signal);
  const allowed =
    refusal === undefined && (isSkerryTool(call, agentName) || (await isAllowed(link, callOf(call), askHere, turn)));

  const option = options.find(({ kind }) => kind === (allowed ? 'allow_once' : 'reject_once'));
  return {
    outcome: option && !turn.aborted ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' },
  };
}
