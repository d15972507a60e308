import { callOf } from './calls.ts';
import type { Entry, Reply } from './script.ts';

const chunk = (parts: object[], more = {}) => ({ candidates: [{ content: { role: 'model', parts }, ...more }] });

/** The Gemini API, as far as Gemini CLI uses it. */
export const gemini = {
  matches: (path: string) => path.endsWith(':streamGenerateContent'),

  history: (body): Entry[] =>
    body.contents.flatMap(({ role, parts }) =>
      role === 'model'
        ? [{ role: 'assistant', text: parts.map(({ text = '' }) => text).join('') }]
        : parts.map(({ text = '', functionResponse }) =>
            functionResponse ? { role: 'tool', text: JSON.stringify(functionResponse.response) } : { role, text },
          ),
    ),

  failure: (message: string, code: number) => ({ error: { code, message, status: 'INVALID_ARGUMENT' } }),

  async *events(body, reply: Reply) {
    const offered = body.tools?.flatMap((tool) => tool.functionDeclarations ?? []) ?? [];
    const call = callOf(
      reply,
      offered.map(({ name }) => name),
    );
    if (reply.say) yield chunk([{ text: reply.say }]);
    if (call) yield chunk([{ functionCall: { name: call.name, args: call.input } }]);
    await reply.until;
    const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 10, totalTokenCount: 20 };
    yield { ...chunk([{ text: '' }], { finishReason: 'STOP' }), usageMetadata };
  },
};
