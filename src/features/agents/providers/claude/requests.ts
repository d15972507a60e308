/**
 * Permission requests and questions. The hook is held while the inbox item is open; the CLI shows its own dialog
 * meanwhile, and either can be answered. A Yes in the terminal leaves the hook open, so it has to be noticed.
 */
import { READS_ONLY } from '../../../../contract/refusals.ts';
import type { Hook, Host } from '../../provider.ts';
import { changes } from '../deeds.ts';
import { callOf, decide, type ToolCall } from '../hooks.ts';
import { tools } from './tools.ts';

type Request = {
  call: ToolCall;
  controller: AbortController;
  /**
   * Whether its dialog has been open, so that its absence means an answer. That is assumed from the start, except for
   * a subagent, whose dialog can come later, and on another machine, whose status file can.
   */
  hadDialog: boolean;
  allowed: boolean;
};

/** An answered question comes back with its answers added to the input. */
const isSameCall = (asked: ToolCall, done: ToolCall) =>
  asked.tool_name === done.tool_name &&
  Object.entries(asked.tool_input).every(
    ([key, value]) => JSON.stringify(value) === JSON.stringify(done.tool_input[key]),
  );

export function createRequests(host: Host) {
  /** From the request until its tool call has ended. */
  const requests = new Set<Request>();
  const isHeld = ({ controller }: Request) => !controller.signal.aborted;

  async function decisionFor(call: ToolCall, described: ReturnType<typeof tools.describe>, hook: Hook) {
    // Only questions are wanted here, so no file is read for a diff.
    const subject = described.subject(() => undefined);
    if (subject.type === 'questions') {
      const answers = await host.ask(subject.questions, hook);
      const byQuestion = Object.fromEntries(subject.questions.map(({ prompt }, index) => [prompt, answers[index]]));
      return { behavior: 'allow', updatedInput: { ...call.tool_input, answers: byQuestion } };
    }
    const { refusal } = await host.permit({ ...described, stage: 'prompt' }, hook);
    if (refusal) return { behavior: 'deny', message: refusal.message };
    if (call.tool_name !== 'ExitPlanMode') return { behavior: 'allow' };
    return {
      behavior: 'allow',
      updatedInput: call.tool_input,
      updatedPermissions: [{ type: 'setMode', mode: 'default', destination: 'session' }],
    };
  }

  async function hold(call: ToolCall, from: { cwd: string; isSubagent: boolean }, hook: Hook) {
    const described = tools.describe(callOf(call), from.cwd);
    if (host.profile() === 'plan' && changes(described.deeds)) return decide({ behavior: 'deny', message: READS_ONLY });

    const hadDialog = !from.isSubagent && host.memo().mirror === undefined;
    const request = { call, controller: new AbortController(), hadDialog, allowed: false };
    requests.add(request);
    // Esc in the terminal ends the hook.
    hook.signal.addEventListener('abort', () => end((each) => each === request));
    try {
      hook.signal.throwIfAborted();
      const decision = await decisionFor(call, described, { ...hook, signal: request.controller.signal });
      request.allowed = decision.behavior === 'allow';
      if (!request.allowed) requests.delete(request);
      return decide(decision);
    } catch (error) {
      if (isHeld(request) && !hook.signal.aborted) throw error;
      return {};
    } finally {
      request.controller.abort();
    }
  }

  function end(pick: (request: Request) => boolean) {
    for (const request of [...requests].filter(pick)) {
      request.controller.abort();
      requests.delete(request);
    }
  }

  return {
    hold,
    anyHeld: () => [...requests].some(isHeld),
    /** A dialog that was open and is no longer has been answered in the terminal. */
    onDialog(isOpen: boolean) {
      for (const request of requests) {
        if (isOpen) request.hadDialog = true;
        else if (request.hadDialog) request.controller.abort();
      }
    },
    wasAsked: (call: ToolCall) => [...requests].some((request) => request.call.tool_name === call.tool_name),
    onCallEnded: (call: ToolCall) => end((request) => isSameCall(request.call, call)),
    onTurnEnded: () => end(({ hadDialog }) => hadDialog),
    /** With its dialog gone and its hook not ended, a request was allowed in the terminal. */
    isRunningSkerry: (isDialogGone: boolean) =>
      [...requests].some(
        ({ call, allowed, hadDialog }) => tools.runsSkerry(callOf(call)) && (allowed || (hadDialog && isDialogGone)),
      ),
    close: () => end(() => true),
  };
}
