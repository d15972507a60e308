import { randomUUID } from 'node:crypto';
import type { Entry, Reply } from './script.ts';

const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');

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

    const call = reply.shell === undefined ? reply : { tool: 'Bash', input: { command: reply.shell } };
    const blocks = [];
    if (reply.say)
      blocks.push([
        { type: 'text', text: '' },
        { type: 'text_delta', text: reply.say },
      ]);
    if (call.tool) {
      blocks.push([
        { type: 'tool_use', id: `toolu_${randomUUID().replaceAll('-', '')}`, name: call.tool, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.input ?? {}) },
      ]);
    }
    for (const [index, [block, delta]] of blocks.entries()) {
      yield { type: 'content_block_start', index, content_block: block };
      yield { type: 'content_block_delta', index, delta };
      yield { type: 'content_block_stop', index };
    }

    await reply.until;
    yield { type: 'message_delta', delta: { stop_reason: call.tool ? 'tool_use' : 'end_turn' }, usage };
    yield { type: 'message_stop' };
  },
};
