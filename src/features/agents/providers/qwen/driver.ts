import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Signal } from '../../condition.ts';
import type { Driver, Host } from '../../provider.ts';
import { stopAtGate } from '../gate.ts';
import { createHeldRequests } from '../held-requests.ts';
import { callOf, hook, ToolCall } from '../hooks.ts';
import { noteShellMode, submit } from './inputs.ts';
import { tools } from './transcript.ts';

const at = { timestamp: z.string() };

const Payload = z.discriminatedUnion('hook_event_name', [
  hook('SessionStart', { source: z.string().optional(), transcript_path: z.string().optional() }),
  hook('UserPromptSubmit', { ...at, prompt: z.string().default(''), permission_mode: z.string().default('plan') }),
  hook('PreToolUse', { ...at, ...ToolCall.shape }),
  hook('PermissionRequest', ToolCall.shape),
  hook('PostToolUse', ToolCall.shape),
  hook('PostToolUseFailure', ToolCall.shape),
  hook('Stop', {
    ...at,
    last_assistant_message: z.string().optional(),
    background_tasks: z.array(z.unknown()).default([]),
    context_usage: z.number().optional(),
  }),
  hook('StopFailure', { ...at, error: z.string().default('unknown'), error_details: z.string().optional() }),
  hook('Notification', { ...at, notification_type: z.string() }),
]);
type Payload = z.infer<typeof Payload>;

/** Its notice of being idle races the hook that says why the turn failed, so it is believed only after this. */
const SETTLE_MS = 600;

/** A second Ctrl+C within a second quits. */
const QUIT_MS = 2000;

/** Their answers are more than a yes or a no, which a hook cannot give, so they are left to its own dialog. */
const OWN_DIALOGS = new Set(['ask_user_question', 'exit_plan_mode']);

export function drive(host: Host): Driver {
  const requests = createHeldRequests(host, tools);
  let interruptedAt = 0;

  /** It does not wait for every hook, so one can arrive after a later one. */
  function report({ timestamp }: { timestamp: string }, signal: Signal) {
    if (timestamp < (host.memo().busyAt ?? '')) return;
    if (signal.type === 'prompted' || signal.type === 'working') host.remember({ busyAt: timestamp });
    else if (signal.type !== 'dialog') requests.onTurnEnded();
    host.report(signal);
  }

  /** A CLI that the agent runs may report to us too. Only ours starts first, or moves on to another conversation. */
  function isOurs(payload: Payload) {
    const { started, conversation } = host.memo();
    if (payload.hook_event_name !== 'SessionStart' || (started && payload.source === 'startup'))
      return payload.session_id === conversation;
    host.remember({ conversation: payload.session_id, transcript: payload.transcript_path, started: 'yes' });
    return true;
  }

  /** Qwen Code reaches this, and so the gate, only after the call has been approved. */
  function beforeTool(payload: Extract<Payload, { hook_event_name: 'PreToolUse' }>) {
    if (payload.agent_id === undefined) report(payload, { type: 'working', step: tools.stepOf(callOf(payload)) });
  }

  async function onNotification(payload: Extract<Payload, { hook_event_name: 'Notification' }>, signal: AbortSignal) {
    if (payload.notification_type === 'permission_prompt')
      report(payload, { type: 'dialog', reason: 'A dialog is open in its terminal' });
    if (payload.notification_type !== 'idle_prompt') return;
    // The hook is held meanwhile, so that it comes again if the daemon dies.
    await sleep(SETTLE_MS, undefined, { signal });
    report(payload, { type: 'atPrompt' });
  }

  function handle(payload: Payload, call: Parameters<Driver['receive']>[1]) {
    switch (payload.hook_event_name) {
      case 'SessionStart':
        return host.report({ type: 'ready' });
      case 'UserPromptSubmit':
        if (payload.agent_id !== undefined) return undefined;
        // Only the person can have let it leave plan mode.
        if (host.profile() === 'plan' && payload.permission_mode !== 'plan') host.setProfile('ask');
        // It comes again, with no prompt, after each round of tools.
        if (payload.prompt) host.remember({ submitted: undefined, shellMode: undefined });
        return report(payload, { type: payload.prompt ? 'prompted' : 'working' });
      case 'PreToolUse':
        return beforeTool(payload);
      case 'PermissionRequest':
        return OWN_DIALOGS.has(payload.tool_name)
          ? undefined
          : requests.hold(callOf(payload), payload.cwd ?? host.cwd, call);
      case 'PostToolUse':
      case 'PostToolUseFailure':
        return requests.onCallEnded(callOf(payload));
      case 'Stop':
        if (payload.context_usage !== undefined) host.reportUsage({ contextPercent: 100 * payload.context_usage });
        return report(payload, {
          type: 'turnEnded',
          reply: payload.last_assistant_message,
          background: payload.background_tasks.length,
        });
      case 'StopFailure':
        return report(
          payload,
          payload.error === 'rate_limit'
            ? { type: 'limited' }
            : { type: 'turnFailed', error: payload.error_details ?? payload.error },
        );
      case 'Notification':
        return onNotification(payload, call.signal);
    }
  }

  return {
    keyless: true,
    async receive(raw, call) {
      const payload = Payload.safeParse(raw).data;
      return (
        (payload && isOurs(payload) ? await handle(payload, call) : undefined) ??
        (await stopAtGate(raw, host, tools, call)) ??
        {}
      );
    },
    isAtDialog: () => false,
    isAtPrompt: () => true,
    deliver: (text) => submit(host, text),
    onTyping: (keys) => noteShellMode(host, keys),
    // Esc would do nothing while there is text in the input box.
    async interrupt() {
      const waitMs = Math.max(0, interruptedAt + QUIT_MS - Date.now());
      if (waitMs > QUIT_MS) return;
      interruptedAt = Date.now() + waitMs;
      await sleep(waitMs);
      await host.type('\x03');
    },
    isApprovedRun: requests.isApprovedRun,
    close: () => undefined,
  };
}
