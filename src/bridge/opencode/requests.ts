/** OpenCode's permission requests and questions. It shows its own dialog meanwhile, and either can be answered. */
import type { BridgeCall } from '../../contract/bridge.ts';
import { DENIED } from '../../contract/refusals.ts';
import type { Link } from '../link.ts';
import type { Permission, Questions, Server } from './api.ts';

export function createRequests(link: Link, server: Server) {
  const calls = new Map<string, BridgeCall>();
  const open = new Map<string, { controller: AbortController; call?: BridgeCall }>();

  /** One call can ask twice: to reach a folder, and to run. */
  const approved = new Set<string>();
  let turn = new AbortController();

  function begin(id: string, call?: BridgeCall) {
    const controller = new AbortController();
    open.set(id, { controller, call });
    return controller.signal;
  }

  /** Some permissions are not for the tool itself, but for repeating it, say. */
  function callOf({ id, permission, patterns, metadata, tool }: Permission) {
    const call = calls.get(tool?.callID ?? '');
    const isForTool = call && [call.name, 'edit', 'external_directory'].includes(permission);
    return isForTool ? call : { id, name: permission, input: { patterns, ...metadata } };
  }

  function close(id: string, allowed = false) {
    const { controller, call } = open.get(id) ?? {};
    if (allowed && call) {
      approved.add(call.id);
      link.report({ type: 'allowed', call });
    }
    controller?.abort();
    open.delete(id);
  }

  return {
    close,
    /** Aborts when the present turn ends. */
    turn: () => turn.signal,
    onCall: (call: BridgeCall) => calls.set(call.id, call),
    onReturn: (id: string) => calls.delete(id),
    /** An interrupt leaves the dialog of its request on screen, where it would hide the next. */
    onTurnEnded() {
      approved.clear();
      turn.abort();
      turn = new AbortController();
      for (const [id, { call }] of open) {
        const refusal = call
          ? server.post(`/permission/${id}/reply`, { reply: 'reject' })
          : server.post(`/question/${id}/reject`);
        refusal.catch(() => undefined);
        close(id);
      }
    },

    async permit(request: Permission) {
      const call = callOf(request);
      const signal = begin(request.id, call);
      const [verdict] = approved.has(call.id) ? ['allow'] : await link.ask({ bridge: 'approval', call }, signal);
      if (verdict === 'allow') approved.add(call.id);
      const body = verdict === 'allow' ? { reply: 'once' } : { reply: 'reject', message: DENIED };
      await server.post(`/permission/${request.id}/reply`, body);
    },

    async answer({ id, questions: asked }: Questions) {
      const questions = asked.map(({ question, options, multiple = false }) => ({
        prompt: question,
        options,
        multiple,
      }));
      const answers = await link.ask({ bridge: 'questions', questions }, begin(id));
      await server.post(`/question/${id}/reply`, { answers: answers.map((answer) => [answer]) });
    },
  };
}
