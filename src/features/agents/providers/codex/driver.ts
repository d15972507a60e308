import { z } from 'zod';
import { TOOLS_LISTED } from '../../../../contract/provider.ts';
import type { Signal } from '../../condition.ts';
import { isCommand } from '../../messages.ts';
import type { Driver, Host } from '../../provider.ts';
import { stopAtGate } from '../gate.ts';
import { createHeldRequests } from '../held-requests.ts';
import { callOf, hook, ToolCall } from '../hooks.ts';
import { clearInput, pasteAndSubmit } from '../paste.ts';
import { followRollout, type TurnEnd } from './rollout.ts';
import { causeOf, tools } from './transcript.ts';

const turn = { turn_id: z.string() };

const Payload = z.discriminatedUnion('hook_event_name', [
  hook('SessionStart', { transcript_path: z.string().nullish() }),
  hook('UserPromptSubmit', turn),
  hook('PreToolUse', { ...turn, ...ToolCall.shape }),
  hook('PermissionRequest', ToolCall.shape),
  hook('PostToolUse', { ...turn, ...ToolCall.shape }),
  hook('Stop', { ...turn, last_assistant_message: z.string().nullish() }),
  hook('Interrupt', turn),
]);
type Payload = z.infer<typeof Payload>;

/** It shows its questions in the terminal, with no request. */
const QUESTION_TOOL = 'request_user_input';

function signalOf({ type, error, last_agent_message: reply }: TurnEnd): Signal {
  if (type === 'turn_aborted') return { type: 'atPrompt' };
  if (!error) return { type: 'turnEnded', reply: reply ?? undefined };
  return error.codex_error_info === 'usage_limit_exceeded'
    ? { type: 'limited' }
    : { type: 'turnFailed', error: causeOf(error.message) };
}

/** The memo has the latest `turn`, and its `turnState`: open, then stopped by the hook, then over by the rollout. */
export function drive(host: Host): Driver {
  const requests = createHeldRequests(host, tools);
  let unfollow: (() => void) | undefined;

  function follow() {
    const { transcript } = host.memo();
    unfollow?.();
    unfollow = transcript
      ? followRollout(transcript, host, (row) => end(row.turn_id, 'over', signalOf(row)))
      : undefined;
  }

  /** A turn's end comes twice, and may come after the next turn has begun. */
  function end(id: string, turnState: 'stopped' | 'over', signal: Signal) {
    const { turn: latest, turnState: state } = host.memo();
    if (id !== latest || state === 'over') return;
    host.remember({ turnState });
    requests.onTurnEnded();
    if (state === 'open' || signal.type !== 'turnEnded') host.report(signal);
  }

  /** The person's own Stop hook can make a stopped turn go on. */
  function goOn(id: string, signal: Signal) {
    if (id === host.memo().turn && host.memo().turnState === 'over') return;
    host.remember({ turn: id, turnState: 'open' });
    host.report(signal);
  }

  function beforeTool(payload: Extract<Payload, { hook_event_name: 'PreToolUse' }>) {
    if (payload.agent_id !== undefined) return;
    const asks = payload.tool_name === QUESTION_TOOL;
    goOn(
      payload.turn_id,
      asks
        ? { type: 'dialog', reason: 'It asks a question in its terminal' }
        : { type: 'working', step: tools.stepOf(callOf(payload)) },
    );
  }

  function handle(payload: Payload, call: Parameters<Driver['receive']>[1]) {
    if (payload.hook_event_name === 'PermissionRequest')
      return requests.hold(callOf(payload), payload.cwd ?? host.cwd, call);
    if (payload.hook_event_name === 'PreToolUse') return beforeTool(payload);
    if (payload.hook_event_name === 'PostToolUse') requests.onCallEnded(callOf(payload));
    if (payload.agent_id !== undefined) return undefined;

    switch (payload.hook_event_name) {
      case 'SessionStart':
        host.remember({
          conversation: payload.session_id,
          transcript: payload.transcript_path ?? undefined,
          started: 'yes',
        });
        return follow();
      case 'UserPromptSubmit':
        return goOn(payload.turn_id, { type: 'prompted' });
      case 'PostToolUse':
        return payload.tool_name === QUESTION_TOOL ? goOn(payload.turn_id, { type: 'working' }) : undefined;
      case 'Stop':
        return end(payload.turn_id, 'stopped', {
          type: 'turnEnded',
          reply: payload.last_assistant_message ?? undefined,
        });
      case 'Interrupt':
        return end(payload.turn_id, 'over', { type: 'atPrompt' });
    }
  }

  /** No hook fires before the first prompt, but it connects to Skerry once it is past its first-run dialogs. */
  function onToolsListed() {
    if (host.memo().started) return;
    host.remember({ started: 'yes' });
    host.report({ type: 'ready' });
  }

  follow();

  return {
    async receive(raw, call) {
      if (raw === TOOLS_LISTED) onToolsListed();
      const payload = Payload.safeParse(raw).data;
      return (payload && (await handle(payload, call))) ?? (await stopAtGate(raw, host, tools, call)) ?? {};
    },
    hidesCursorInMenus: true,
    isAtDialog: () => false,
    isAtPrompt: () => true,
    async deliver(text, leftover) {
      if (leftover) await clearInput(host);
      // A menu may have opened just now. Enter would choose in it; Tab only submits, but runs no command.
      await pasteAndSubmit(host, text, () => false, isCommand(text) ? '\r' : '\t');
    },
    interrupt: () => host.type('\x1b'),
    isApprovedRun: requests.isApprovedRun,
    close: () => unfollow?.(),
  };
}
