import { randomUUID } from 'node:crypto';
import { callOf, textOf } from './calls.ts';
import type { Entry, Reply } from './script.ts';

function entryOf({ type, role, content, output }): Entry {
  if (type?.endsWith('_output')) return { role: 'tool', text: textOf(output) };
  return { role: role ?? 'assistant', text: textOf(content) };
}

/** The Responses API, as far as Codex uses it, and OpenCode and Pi for text. */
export const openAiResponses = {
  matches: (path: string) => path.endsWith('/responses'),

  /** What a reply says and what it calls are two items. */
  history: (body): Entry[] =>
    body.input
      .map(entryOf)
      .filter(({ role }, index, all) => role !== 'assistant' || all[index - 1]?.role !== 'assistant'),

  failure: (message: string) => ({ error: { type: 'invalid_request_error', message } }),

  async *events(body, reply: Reply) {
    const id = `resp_${randomUUID()}`;
    yield { type: 'response.created', response: { id, created_at: 1, model: body.model } };

    if (reply.say) {
      const content = [{ type: 'output_text', text: reply.say }];
      const item = { type: 'message', id: `msg_${randomUUID()}`, role: 'assistant', content };
      yield { type: 'response.output_item.added', output_index: 0, item: { ...item, content: [] } };
      yield { type: 'response.output_text.delta', output_index: 0, item_id: item.id, delta: reply.say };
      yield { type: 'response.output_item.done', output_index: 0, item };
    }
    const call = reply.skerry
      ? { namespace: 'mcp__skerry', name: reply.skerry, input: reply.input ?? {} }
      : callOf(reply, body.tools?.map((tool) => tool.name) ?? []);
    if (call) {
      const { input, ...name } = call;
      const item = {
        type: 'function_call',
        call_id: `call_${randomUUID()}`,
        ...name,
        arguments: JSON.stringify(input),
      };
      yield { type: 'response.output_item.done', item };
    }

    await reply.until;
    const usage = { input_tokens: 10, output_tokens: 10, total_tokens: 20 };
    yield { type: 'response.completed', response: { id, usage } };
  },
};
