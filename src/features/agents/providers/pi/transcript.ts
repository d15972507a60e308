/** Pi's tools, and its own record of its conversations: one JSONL file each, in a folder named after the project. */
import { join } from 'node:path';
import { z } from 'zod';
import type { Happening } from '../../../../contract/transcript.ts';
import type { Env } from '../../../../platform/environment.ts';
import { placeIn, userHomeIn } from '../arguments.ts';
import { conversationsIn, firstIn } from '../past-conversations.ts';
import { commandAct, describeTools, editAct } from '../tool-calls.ts';

/** Pi expands some paths, and we would show them as another file than the one it writes. */
const Path = z.string().regex(/^(?![~@]|file:)/);

export const tools = describeTools({
  bash: z.object({ command: z.string() }).transform(({ command }) => commandAct(command)),
  write: z
    .object({ path: Path, content: z.string() })
    .transform(({ path, content }) => editAct(path, { after: content })),
  edit: z
    .object({ path: Path, edits: z.array(z.object({ oldText: z.string(), newText: z.string() })) })
    .transform(({ path, edits }) =>
      editAct(path, ...edits.map(({ oldText, newText }) => ({ before: oldText, after: newText }))),
    ),
});

const Part = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().default(''),
  name: z.string().default(''),
  arguments: z.record(z.string(), z.unknown()).default({}),
});

const Row = z.object({
  type: z.literal('message'),
  message: z.object({
    role: z.enum(['user', 'assistant', 'toolResult']),
    content: z.preprocess(
      (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content),
      z.array(Part),
    ),
    toolCallId: z.string().default(''),
    isError: z.boolean().default(false),
    stopReason: z.string().optional(),
    errorMessage: z.string().default('The request to the model failed'),
  }),
});

export function readRow(raw: unknown): Happening[] {
  const message = Row.safeParse(raw).data?.message;
  if (!message) return [];
  const { role, content, stopReason } = message;
  const text = content.flatMap((part) => part.text ?? []).join('\n');
  if (role === 'user') return [{ type: 'user', text }];
  if (role === 'toolResult') return [{ type: 'result', callId: message.toolCallId, text, failed: message.isError }];

  const happenings: Happening[] = text ? [{ type: 'assistant', text }] : [];
  for (const { type, id, name, arguments: input } of content)
    if (type === 'toolCall') happenings.push(tools.happeningOf(id, { name, input }));
  if (stopReason === 'aborted') happenings.push({ type: 'notice', text: 'Interrupted', failed: false });
  if (stopReason === 'error') happenings.push({ type: 'notice', text: message.errorMessage, failed: true });
  return happenings;
}

const Header = z.object({ type: z.literal('session'), id: z.string(), cwd: z.string() });

export function conversations(cwd: string, env: Env, limit: number) {
  const home = placeIn('PI_CODING_AGENT_DIR', cwd, env) ?? join(userHomeIn(env), '.pi/agent');
  const usual = join(home, 'sessions', `--${cwd.slice(1).replaceAll(/[/\\:]/g, '-')}--`);
  // A store that was moved holds every project's conversations side by side.
  async function idOf(path: string) {
    const header = await firstIn(path, (row) => Header.safeParse(row).data);
    return header?.cwd === cwd ? header.id : undefined;
  }
  return conversationsIn([placeIn('PI_CODING_AGENT_SESSION_DIR', cwd, env) ?? usual], readRow, limit, { idOf });
}
