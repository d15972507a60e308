/** The OpenCode session that was last prompted: its turns, its transcript, and messages for it. */
import type { Report } from '../../contract/bridge.ts';
import type { Link } from '../link.ts';
import type { Failure, Part, Prompt, Server, Session } from './api.ts';

/** After an error it says twice that it is idle, and only the second time can it take a prompt. */
const SETTLE_MS = 300;

const wordsOf = (parts: Part[]) =>
  parts.flatMap(({ type, text, synthetic }) => (type === 'text' && text && !synthetic ? [text] : [])).join('\n');

export function createConversation(link: Link, server: Server) {
  const subagents = new Set<string>();
  let id = link.launch.conversation;
  /** The agent and model that the person last chose, which a message keeps to. */
  let choice = {};
  /** `told` are the parts that are in the transcript, since a part is announced many times. */
  let turn: { reply?: string; told: Set<string>; hasBegun?: true; failure?: Report } | undefined;
  let settling: NodeJS.Timeout | undefined;
  /** A session that was made here is not on screen, and a TUI that is still starting misses the call to show it. */
  let isUnshown = false;

  const show = () => isUnshown && void server.post('/tui/select-session', { sessionID: id }).catch(() => undefined);

  function tell({ type, text, tool = '', callID = '', state }: Part, past: boolean) {
    if (type === 'text' && text) link.transcribe({ type: 'assistant', text });
    if (!state) return;
    if (past) link.report({ type: 'called', call: { id: callID, name: tool, input: state.input }, past });
    const failed = state.status !== 'completed';
    link.transcribe({ type: 'result', callId: callID, text: state.output ?? state.error ?? '', failed });
  }

  async function backfill() {
    const messages = (await server.get(`/session/${id}/message`)) as { info: { role: string }; parts: Part[] }[];
    for (const { info, parts } of messages) {
      if (info.role === 'user') link.transcribe({ type: 'user', text: wordsOf(parts) });
      else parts.forEach((part) => tell(part, true));
    }
  }

  function end(report: Report) {
    show();
    [turn, isUnshown] = [undefined, false];
    link.report(report);
  }

  function endSoon(failure: Report) {
    clearTimeout(settling);
    settling = setTimeout(end, SETTLE_MS, failure);
  }

  return {
    backfill,
    show,
    isCurrent: (sessionId?: string) => sessionId === id,

    async deliver(text: string) {
      if (id === undefined) [id, isUnshown] = [((await server.post('/session')) as Session).id, true];
      show();
      turn ??= { told: new Set() };
      await server.post(`/session/${id}/prompt_async`, { ...choice, parts: [{ type: 'text', text }] });
    },
    interrupt: () => server.post(`/session/${id}/abort`),

    onSession({ id: sessionId, parentID, cost, tokens }: Session) {
      if (parentID) subagents.add(sessionId);
      if (sessionId !== id || !tokens) return;
      const total = tokens.input + tokens.output + tokens.reasoning + tokens.cache.read + tokens.cache.write;
      // A model with no price is counted as free.
      if (total > 0) link.report({ type: 'usage', usage: { tokens: total, costUsd: cost || undefined } });
    },

    onPrompt({ message: { sessionID, agent, model }, parts }: Prompt) {
      if (subagents.has(sessionID)) return;
      [id, choice] = [sessionID, { agent, model }];
      clearTimeout(settling);
      turn = { told: new Set(), ...turn, failure: undefined };
      link.report({ type: 'conversation', id }, { type: 'prompted' });
      link.transcribe({ type: 'user', text: wordsOf(parts) });
    },

    onPart(part: Part) {
      const isWhole = part.state ? ['completed', 'error'].includes(part.state.status) : part.time?.end !== undefined;
      if (!isWhole || turn?.told.has(part.id)) return;
      turn?.told.add(part.id);
      if (turn && part.type === 'text') turn.reply = part.text;
      tell(part, false);
    },

    onStatus({ type, message }: { type: string; message?: string }) {
      if (type === 'idle' && turn?.failure) endSoon(turn.failure);
      else if (type === 'idle' && turn?.hasBegun) end({ type: 'turnEnded', reply: turn.reply });
      if (type !== 'busy' && type !== 'retry') return;
      show();
      // It goes on after some errors, such as a full context.
      clearTimeout(settling);
      turn = { told: new Set(), ...turn, hasBegun: true, failure: undefined };
      link.report({ type: 'working', step: message && `Retrying: ${message}` });
    },

    onError({ name, data }: Failure) {
      if (!turn || turn.failure) return;
      const aborted = name === 'MessageAbortedError';
      const error = data?.message ?? name;
      link.transcribe({ type: 'notice', text: aborted ? 'Interrupted' : error, failed: !aborted });
      if (aborted) turn.failure = { type: 'atPrompt' };
      else turn.failure = data?.statusCode === 429 ? { type: 'limited' } : { type: 'turnFailed', error };
      endSoon(turn.failure);
    },
  };
}
