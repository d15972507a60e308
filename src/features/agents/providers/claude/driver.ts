import type { Driver, Host } from '../../provider.ts';
import { stopAtGate } from '../gate.ts';
import { callOf } from '../hooks.ts';
import { clearInput, pasteAndSubmit } from '../paste.ts';
import { Payload } from './payload.ts';
import { createRequests } from './requests.ts';
import { resetTimeIn } from './reset-time.ts';
import { watchStatus } from './status-file.ts';
import { takeStatusLine } from './status-line.ts';
import { tools } from './tools.ts';

/** The file changes a little before the hook that explains it arrives, so it is believed only once things are still. */
const SETTLE_MS = 400;

/** A request's hook is a process, which a busy machine may take this long to start. */
const REQUEST_LAG_MS = 3000;

/** The input box comes with the first status, after the start is announced. A version with no such file gets this long. */
const FIRST_STATUS_MS = 3000;

export function drive(host: Host): Driver {
  const requests = createRequests(host);
  const status = watchStatus(host.memo, settleSoon);
  let settling: NodeJS.Timeout | undefined;
  let closed = false;
  /** The file stays busy while the person's own Stop hooks run. */
  let turnEndedAt = 0;
  let announcedAt = 0;

  function settleSoon() {
    clearTimeout(settling);
    if (!closed) settling = setTimeout(settle, SETTLE_MS);
  }

  function settle() {
    const file = status.read();
    if (!file) return;
    requests.onDialog(file.status === 'waiting');
    if (file.status === 'waiting') {
      const expectsHook = file.waitingFor !== 'dialog open' && Date.now() - file.statusUpdatedAt < REQUEST_LAG_MS;
      if (requests.anyHeld()) return;
      if (expectsHook) settleSoon();
      else host.report({ type: 'dialog', reason: 'A dialog is open in its terminal' });
    } else if (file.status === 'busy') {
      if (file.statusUpdatedAt > turnEndedAt) host.report({ type: 'working' });
    } else {
      requests.onTurnEnded();
      host.report({ type: 'atPrompt' });
    }
  }

  /** A CLI that the agent runs may report to us too. Only ours starts first, or moves on to another conversation. */
  function isOurs(payload: Payload) {
    const { conversation } = host.memo();
    if (payload.hook_event_name === 'SessionStart' && (conversation === undefined || payload.source !== 'startup')) {
      host.remember({ conversation: payload.session_id, transcript: payload.transcript_path });
      status.begin();
      return true;
    }
    return payload.session_id === conversation;
  }

  async function handle(payload: Payload, hook: Parameters<Driver['receive']>[1]) {
    const isSubagent = payload.agent_id !== undefined;
    switch (payload.hook_event_name) {
      case 'SessionStart':
        announcedAt = Date.now();
        return host.report({ type: 'ready' });
      case 'UserPromptSubmit':
        return host.report({ type: 'prompted' });
      case 'PreToolUse':
        return isSubagent ? undefined : host.report({ type: 'working', step: tools.stepOf(callOf(payload)) });
      case 'PermissionRequest':
        if (!isSubagent) host.report({ type: 'working' });
        return requests.hold(payload, { cwd: payload.cwd ?? host.cwd, isSubagent }, hook);
      case 'PostToolUse':
        // Only the person can have let it leave plan mode.
        if (payload.tool_name === 'ExitPlanMode' && host.profile() === 'plan' && requests.wasAsked(payload))
          host.setProfile('ask');
        return requests.onCallEnded(payload);
      case 'PostToolUseFailure':
        return requests.onCallEnded(payload);
      case 'PostToolBatch':
        return payload.tool_calls.forEach(requests.onCallEnded);
      case 'Stop':
        onTurnEnded();
        return host.report({
          type: 'turnEnded',
          reply: payload.last_assistant_message,
          background: payload.background_tasks.length,
        });
      case 'StopFailure':
        if (isSubagent) return undefined;
        onTurnEnded();
        if (payload.error === 'rate_limit') return onLimited();
        return host.report({
          type: 'turnFailed',
          error: payload.last_assistant_message ?? payload.error ?? 'The request to the model failed',
        });
    }
  }

  function onLimited() {
    host.report({ type: 'limited' });
    void resetTimeIn(host.memo().transcript).then(
      (resetsAt) => resetsAt && host.report({ type: 'resetKnown', resetsAt }),
    );
  }

  function onTurnEnded() {
    turnEndedAt = Date.now();
    requests.onTurnEnded();
  }

  const isAtDialog = () => status.read()?.status === 'waiting';

  if (host.memo().conversation !== undefined) {
    status.begin();
    settleSoon();
  }

  return {
    async receive(raw, hook) {
      const payload = Payload.safeParse(raw).data;
      if (!payload) takeStatusLine(raw, host);
      const ours = payload && isOurs(payload) ? payload : undefined;
      if (ours) settleSoon();
      const reply = ours && (await handle(ours, hook).finally(settleSoon));
      return reply ?? (await stopAtGate(raw, host, tools, hook, true)) ?? {};
    },
    isAtDialog,
    isAtPrompt() {
      const file = status.read();
      return file ? file.status === 'idle' || file.status === 'shell' : Date.now() - announcedAt > FIRST_STATUS_MS;
    },
    async deliver(text, leftover) {
      if (leftover) await clearInput(host);
      await pasteAndSubmit(host, text, isAtDialog);
    },
    interrupt: () => host.type('\x1b'),
    isApprovedRun: () => requests.isRunningSkerry(status.read()?.status === 'busy'),
    close() {
      closed = true;
      clearTimeout(settling);
      status.close();
      requests.close();
    },
  };
}
