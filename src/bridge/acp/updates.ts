/** Turns an ACP session's stream of updates into whole messages and tool calls, for Skerry and for the log. */
import type { ContentBlock, ContentChunk, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { BridgeCall } from '../../contract/bridge.ts';
import type { Link } from '../link.ts';

const textOf = (block: ContentBlock) => (block.type === 'text' ? block.text : '');

/** The words that go with a call: before it runs its explanation, and afterwards its result. */
export const notesOf = ({ content }: ToolCallUpdate) =>
  (content ?? []).flatMap((each) => (each.type === 'content' ? textOf(each.content) : [])).join('\n');

/** Until a call is approved, Kimi Code gives its input only as the text of the pending call. */
function inputIn(pending?: ToolCallUpdate): unknown {
  try {
    return pending?.status === 'pending' ? JSON.parse(notesOf(pending)) : undefined;
  } catch {
    return undefined;
  }
}

/** Gemini CLI may give only an argument as the title of an MCP call, and names the tool when it asks. */
type Meta = { 'gemini-cli'?: { mcp?: { tool_name?: unknown } } } | null | undefined;

export const callOf = (call: ToolCallUpdate): BridgeCall => ({
  id: call.toolCallId,
  name: call.kind ?? 'other',
  input: {
    title: call.title ?? undefined,
    tool: (call['_meta'] as Meta)?.['gemini-cli']?.mcp?.tool_name,
    input: call.rawInput,
    notes: notesOf(call) || undefined,
    paths: call.locations?.map(({ path }) => path),
    diffs: call.content?.filter(({ type }) => type === 'diff'),
  },
});

export function createUpdates(link: Link, print: (text: string) => void) {
  const calls = new Map<string, ToolCallUpdate>();
  const told = new Set<string>();
  let said: { type: 'user' | 'assistant'; text: string } | undefined;
  let saidId: ContentChunk['messageId'];
  let reply: string | undefined;
  /** Until the first prompt, updates replay the conversation's history. */
  let past = true;
  const isNews = () => !past || link.launch.backfill;

  function flush() {
    if (said?.text.trim()) {
      print(said.type === 'user' ? `> ${said.text}` : said.text);
      if (isNews()) link.transcribe(said);
      if (said.type === 'assistant') reply = said.text;
    }
    said = undefined;
  }

  function add(type: 'user' | 'assistant', { content, messageId }: ContentChunk) {
    if (said?.type !== type || (messageId && messageId !== saidId)) flush();
    said = { type, text: (said?.text ?? '') + textOf(content) };
    saidId = messageId;
  }

  /** An update holds only what has changed. Returns all that is known of the call. */
  function onCall(update: ToolCallUpdate, isAsked = false) {
    flush();
    const { toolCallId: id, status } = update;
    const changed = Object.entries(update).filter(([, value]) => value !== null);
    const call: ToolCallUpdate = { ...calls.get(id), ...Object.fromEntries(changed), toolCallId: id };
    const isPending = !isAsked && (call.status ?? 'pending') === 'pending';
    if (!isPending) call.rawInput ??= inputIn(calls.get(id));
    calls.set(id, call);

    // A pending call may not have its input yet.
    if (!isPending && !told.has(id)) {
      told.add(id);
      print(`* ${call.title ?? call.kind}`);
      if (isNews()) link.report({ type: 'called', call: callOf(call), past });
    }
    if ((status === 'completed' || status === 'failed') && isNews()) {
      const text = notesOf(update) || (call.rawOutput === undefined ? '' : JSON.stringify(call.rawOutput));
      link.report({ type: 'returned', id });
      link.transcribe({ type: 'result', callId: id, text, failed: status === 'failed' });
    }
    return call;
  }

  return {
    onCall,
    flush,
    onUpdate(update: SessionUpdate) {
      const { sessionUpdate: kind } = update;
      if (kind === 'agent_message_chunk') add('assistant', update);
      if (kind === 'user_message_chunk' && past) add('user', update);
      if (kind === 'tool_call' || kind === 'tool_call_update') onCall(update);
      if (kind === 'usage_update') {
        const { used, size, cost } = update;
        const costUsd = cost?.currency === 'USD' ? cost.amount : undefined;
        link.report({ type: 'usage', usage: { contextPercent: size > 0 ? (100 * used) / size : undefined, costUsd } });
      }
    },
    beginTurn() {
      flush();
      calls.clear();
      told.clear();
      [past, reply] = [false, undefined];
    },
    /** Returns the turn's last message. */
    endTurn() {
      flush();
      return reply;
    },
  };
}
