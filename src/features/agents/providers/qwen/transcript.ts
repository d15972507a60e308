/** Qwen Code's tools, and its own record of its conversations: one JSONL file each, in a folder named after the project. */
import { join } from 'node:path';
import { z } from 'zod';
import type { Happening } from '../../../../contract/transcript.ts';
import type { Env } from '../../../../platform/environment.ts';
import { placeIn, userHomeIn } from '../arguments.ts';
import { conversationsIn, slugOf } from '../past-conversations.ts';
import { commandAct, describeTools, EditFile, WriteFile } from '../tool-calls.ts';

export const tools = describeTools({
  run_shell_command: z
    .object({ command: z.string(), directory: z.string().optional() })
    .transform(({ command, directory }) => commandAct(command, directory)),
  write_file: WriteFile,
  edit: EditFile,
});

const Part = z.object({
  text: z.string().optional(),
  thought: z.boolean().optional(),
  functionCall: z
    .object({ id: z.string(), name: z.string(), args: z.record(z.string(), z.unknown()).default({}) })
    .optional(),
  functionResponse: z
    .object({
      id: z.string(),
      response: z.object({ output: z.string().optional(), error: z.string().optional() }).catch({}),
    })
    .optional(),
});

const Row = z.object({
  type: z.enum(['user', 'assistant', 'tool_result']),
  provenance: z.string().default('real_user'),
  message: z.object({ parts: z.array(Part) }),
});

const Failure = z.object({
  systemPayload: z.object({
    uiEvent: z.object({ 'event.name': z.literal('qwen-code.api_error'), error_message: z.string() }),
  }),
});

export function readRow(raw: unknown): Happening[] {
  const row = Row.safeParse(raw).data;
  if (!row) {
    const text = Failure.safeParse(raw).data?.systemPayload.uiEvent.error_message;
    return text ? [{ type: 'notice', text, failed: true }] : [];
  }
  return row.message.parts.flatMap(
    ({ text, thought, functionCall: call, functionResponse: result }): Happening | Happening[] => {
      if (call) return tools.happeningOf(call.id, { name: call.name, input: call.args });
      if (result) {
        const { output, error } = result.response;
        return { type: 'result', callId: result.id, text: output ?? error ?? '', failed: error !== undefined };
      }
      if (!text || thought) return [];
      if (row.type === 'assistant') return { type: 'assistant', text };
      return row.type === 'user' && row.provenance === 'real_user' ? { type: 'user', text } : [];
    },
  );
}

export function conversations(cwd: string, env: Env, limit: number) {
  const store =
    placeIn('QWEN_RUNTIME_DIR', cwd, env) ?? placeIn('QWEN_HOME', cwd, env) ?? join(userHomeIn(env), '.qwen');
  return conversationsIn([join(store, 'projects', slugOf(cwd), 'chats')], readRow, limit);
}
