import { randomUUID } from 'node:crypto';
import { callOf, textOf } from './calls.ts';
import type { Entry, Reply } from './script.ts';

/** Chat Completions, as far as OpenCode, Qwen Code and Pi use it. */
export const openAiChat = {
  matches: (path: string) => path.endsWith('/chat/completions'),

  history: (body): Entry[] => body.messages.map(({ role, content }) => ({ role, text: textOf(content) })),

  failure: (message: string) => ({ error: { type: 'invalid_request_error', message } }),

  async *events(body, reply: Reply) {
    const head = { id: randomUUID(), object: 'chat.completion.chunk', created: 1, model: body.model };
    const chunk = (delta: object, finish = null) => ({
      ...head,
      choices: [{ index: 0, delta, finish_reason: finish }],
    });
    const call = callOf(reply, body.tools?.map((tool) => tool.function.name) ?? []);

    yield chunk({ role: 'assistant', content: reply.say ?? '' });
    if (call) {
      const called = { name: call.name, arguments: JSON.stringify(call.input) };
      yield chunk({ tool_calls: [{ index: 0, id: `call_${randomUUID()}`, type: 'function', function: called }] });
    }
    await reply.until;
    const usage = { prompt_tokens: 10, completion_tokens: 10, total_tokens: 20 };
    yield { ...chunk({}, call ? 'tool_calls' : 'stop'), usage };
  },
};
