/**
 * Permission requests and questions. The hook is held while the inbox item is open; the CLI shows its own dialog
 * meanwhile, and either can be answered. A Yes in the terminal leaves the hook open, so it has to be noticed.
 */
import type { Subject } from '../../../../contract/inbox.ts';
import { DENIED, READS_ONLY } from '../../../../contract/refusals.ts';
import type { Host } from '../../provider.ts';
import { callOf, decide, type ToolCall } from '../hooks.ts';
import { tools } from './tools.ts';

type Request = {
  call: ToolCall;
  controller: AbortController;
  /** A subagent's request can be held before any dialog shows, so no dialog does not yet mean answered. */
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

  function decisionFor(call: ToolCall, subject: Subject, answers: string[]) {
    if (subject.type === 'questions') {
      const byQuestion = Object.fromEntries(subject.questions.map(({ prompt }, index) => [prompt, answers[index]]));
      return { behavior: 'allow', updatedInput: { ...call.tool_input, answers: byQuestion } };
    }
    if (answers[0] !== 'allow') return { behavior: 'deny', message: DENIED };
    if (call.tool_name !== 'ExitPlanMode') return { behavior: 'allow' };
    return {
      behavior: 'allow',
      updatedInput: call.tool_input,
      updatedPermissions: [{ type: 'setMode', mode: 'default', destination: 'session' }],
    };
  }

  async function hold(
    call: ToolCall,
    from: { cwd: string; isSubagent: boolean },
    hook: { key?: string; signal: AbortSignal },
  ) {
    const subject = tools.subjectOf(callOf(call), from.cwd);
    if (
      host.profile() === 'plan' &&
      (subject.type === 'command' || subject.type === 'edit' || call.tool_name === 'NotebookEdit')
    ) {
      return decide({ behavior: 'deny', message: READS_ONLY });
    }

    const request = { call, controller: new AbortController(), hadDialog: !from.isSubagent, allowed: false };
    requests.add(request);
    // Esc in the terminal ends the hook.
    hook.signal.addEventListener('abort', () => end((each) => each === request));
    try {
      hook.signal.throwIfAborted();
      const decision = decisionFor(
        call,
        subject,
        await host.ask({ subject, key: hook.key }, request.controller.signal),
      );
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
    onDialog: (isOpen: boolean) =>
      requests.forEach((request) =>
        isOpen ? (request.hadDialog = true) : request.hadDialog && request.controller.abort(),
      ),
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
