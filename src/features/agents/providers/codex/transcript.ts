/** Codex's tools, and its own record of its conversations: rollout files in JSONL, in a folder for each day. */
import { basename, join } from 'node:path';
import { z } from 'zod';
import type { Happening } from '../../../../contract/transcript.ts';
import type { Env } from '../../../../platform/environment.ts';
import { rowOf } from '../../jsonl.ts';
import { folderOf } from '../arguments.ts';
import { hunks } from '../edit-preview.ts';
import { conversationsIn, firstIn } from '../past-conversations.ts';
import { commandAct, describeTools, patchAct } from '../tool-calls.ts';
import { TurnEnd } from './rollout.ts';

const Command = z.object({ command: z.string(), workdir: z.string().optional() });

export const tools = describeTools({
  Bash: Command.transform(({ command, workdir }) => commandAct(command, workdir)),
  apply_patch: Command.transform(({ command }) => patchAct(command)),
});

const ApiError = z.object({ error: z.object({ message: z.string() }) });

/** Codex passes an API's error on as the JSON that it came in. */
export const causeOf = (text: string) => ApiError.safeParse(rowOf({ text })).data?.error.message ?? text;

const Text = z
  .array(z.object({ text: z.string().optional() }))
  .transform((parts) => parts.flatMap(({ text }) => text ?? []).join('\n'));
const ended = { id: z.string(), status: z.string() };
const Change = z.object({ type: z.string(), content: z.string().default(''), unified_diff: z.string().optional() });

const Item = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['UserMessage', 'AgentMessage']), content: Text }),
  z.object({
    type: z.literal('CommandExecution'),
    ...ended,
    command: z.array(z.string()),
    aggregated_output: z.string().nullish(),
  }),
  z.object({
    type: z.literal('FileChange'),
    ...ended,
    changes: z.record(z.string(), Change),
    stderr: z.string().nullish(),
  }),
  z.object({
    type: z.literal('McpToolCall'),
    ...ended,
    server: z.string(),
    tool: z.string(),
    arguments: z.record(z.string(), z.unknown()).catch({}),
    result: z.object({ content: Text }).nullish(),
    error: z.object({ message: z.string() }).nullish(),
  }),
]);

const Row = z.object({
  type: z.literal('event_msg'),
  payload: z.union([z.object({ type: z.literal('item_completed'), item: Item }), TurnEnd]),
});

const diffOf = ({ type, content, unified_diff: diff }: z.infer<typeof Change>) =>
  diff ?? (type === 'delete' ? hunks(content, '') : hunks('', content));

function happeningsOf(item: z.infer<typeof Item>): Happening[] {
  if (!('status' in item))
    return [{ type: item.type === 'UserMessage' ? 'user' : 'assistant', text: item.content.trim() }];
  const result = (text?: string | null, callId = item.id): Happening => ({
    type: 'result',
    callId,
    text: text ?? '',
    failed: item.status !== 'completed',
  });
  switch (item.type) {
    case 'CommandExecution': {
      const command = /^-l?c$/.test(item.command[1] ?? '') ? item.command[2] : item.command.join(' ');
      return [tools.happeningOf(item.id, { name: 'Bash', input: { command } }), result(item.aggregated_output)];
    }
    case 'FileChange':
      return Object.entries(item.changes).flatMap(([path, change]) => {
        const callId = `${item.id} ${path}`;
        return [
          { type: 'tool', callId, name: 'Edit', summary: basename(path), text: path, diff: diffOf(change) },
          result(item.stderr, callId),
        ];
      });
    case 'McpToolCall':
      return [
        tools.happeningOf(item.id, { name: `mcp__${item.server}__${item.tool}`, input: item.arguments }),
        result(item.result?.content ?? item.error?.message),
      ];
  }
}

export function readRow(raw: unknown): Happening[] {
  const event = Row.safeParse(raw).data?.payload;
  if (event?.type === 'item_completed') return happeningsOf(event.item);
  if (event?.type === 'turn_aborted') return [{ type: 'notice', text: 'Interrupted', failed: false }];
  return event?.error ? [{ type: 'notice', text: causeOf(event.error.message), failed: true }] : [];
}

/** A subagent's source is an object. */
const Header = z.object({ payload: z.object({ id: z.string(), cwd: z.string(), source: z.string() }) });

export function conversations(cwd: string, env: Env, limit: number) {
  async function idOf(path: string) {
    // Only the first row counts, whether it fits or not.
    const header = (await firstIn(path, (row) => Header.safeParse(row)))?.data?.payload;
    return header?.cwd === cwd ? header.id : undefined;
  }
  const sessions = join(folderOf('CODEX_HOME', '.codex')(cwd, env), 'sessions');
  return conversationsIn([sessions], readRow, limit, { idOf, recursive: true });
}
