import { randomUUID } from 'node:crypto';
import { callOf, textOf } from './calls.ts';
import type { Entry, Reply } from './script.ts';

/** The Messages API, as far as Claude Code uses it. */
export const anthropic = {
  matches: (path: string) => path.endsWith('/v1/messages'),

  history(body): Entry[] {
    return body.messages.flatMap(({ role, content }) => {
      if (role !== 'user' || typeof content === 'string') return [{ role, text: textOf(content) }];
      return content.map((part) =>
        part.type === 'tool_result' ? { role: 'tool', text: textOf(part.content) } : { role, text: part.text ?? '' },
      );
    });
  },

  failure: (message: string) => ({ type: 'error', error: { type: 'invalid_request_error', message } }),

  async *events(body, reply: Reply) {
    const usage = { input_tokens: 10, output_tokens: 10 };
    const message = {
      id: `msg_${randomUUID()}`,
      type: 'message',
      role: 'assistant',
      model: body.model,
      content: [],
      usage,
    };
    yield { type: 'message_start', message };

    const call = callOf(reply, body.tools?.map((tool) => tool.name) ?? []);
    const blocks = [];
    if (reply.say)
      blocks.push([
        { type: 'text', text: '' },
        { type: 'text_delta', text: reply.say },
      ]);
    if (call) {
      blocks.push([
        { type: 'tool_use', id: `toolu_${randomUUID().replaceAll('-', '')}`, name: call.name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
      ]);
    }
    for (const [index, [block, delta]] of blocks.entries()) {
      yield { type: 'content_block_start', index, content_block: block };
      yield { type: 'content_block_delta', index, delta };
      yield { type: 'content_block_stop', index };
    }

    await reply.until;
    yield { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage };
    yield { type: 'message_stop' };
  },
};
