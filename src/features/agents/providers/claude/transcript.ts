/** Claude Code's own record of its conversations: one JSONL file each, in a folder named after the project. */
import { basename, join } from 'node:path';
import { z } from 'zod';
import type { Happening } from '../../../../contract/transcript.ts';
import type { Env } from '../../../../platform/environment.ts';
import { folderOf } from '../arguments.ts';
import { conversationsIn, firstIn, namesIn, slugOf } from '../past-conversations.ts';
import { tools } from './tools.ts';

export const configFolderOf = folderOf('CLAUDE_CONFIG_DIR', '.claude');

const ResultText = z.union([
  z.string(),
  z
    .array(z.object({ type: z.string(), text: z.string().optional() }))
    .transform((parts) => parts.map(({ type, text }) => text ?? `[${type}]`).join('\n')),
]);

const Part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    content: ResultText.catch(''),
    is_error: z.boolean().default(false),
  }),
]);

/** Many kinds of bookkeeping row lie between these, and some repeat a message's text. */
const Row = z.object({
  type: z.enum(['user', 'assistant']),
  isSidechain: z.literal(false).optional(),
  isMeta: z.literal(false).optional(),
  isCompactSummary: z.boolean().optional(),
  isApiErrorMessage: z.boolean().optional(),
  message: z.object({
    content: z.union([z.string().transform((text) => [{ type: 'text', text }]), z.array(z.unknown())]),
  }),
});

const tagged = (tag: string, text: string) => new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(text)?.[1]?.trim();

/** The CLI wraps a long paste, and so any message of several lines, in tags with a random id. */
const PASTE = /<pasted_content id="(\w+)">\n?([^]*?)\n?<\/pasted_content id="\1">/g;

/** The CLI writes much in the user's name that the user never said. */
function userSaid(text: string): Happening[] {
  if (text.startsWith('[Request interrupted by user')) return [{ type: 'notice', text: 'Interrupted', failed: false }];
  if (!/^<(?:command|local-command|bash|task|system)-[a-z]+>/.test(text))
    return [{ type: 'user', text: text.replaceAll(PASTE, '$2').trim() }];
  const [command, shell, task] = [tagged('command-name', text), tagged('bash-input', text), tagged('summary', text)];
  if (command || shell)
    return [{ type: 'user', text: command ? `${command} ${tagged('command-args', text) ?? ''}`.trim() : `!${shell}` }];
  return task ? [{ type: 'notice', text: task, failed: false }] : [];
}

export function readRow(raw: unknown): Happening[] {
  const row = Row.safeParse(raw).data;
  if (row?.isCompactSummary) return [{ type: 'notice', text: 'The conversation was compacted', failed: false }];
  return (row?.message.content ?? []).flatMap((content): Happening | Happening[] => {
    const part = Part.safeParse(content).data;
    switch (part?.type) {
      case 'text':
        if (row?.type === 'user') return userSaid(part.text);
        return row?.isApiErrorMessage
          ? { type: 'notice', text: part.text, failed: true }
          : { type: 'assistant', text: part.text };
      case 'tool_use':
        return tools.happeningOf(part.id, part);
      case 'tool_result':
        return { type: 'result', callId: part.tool_use_id, text: part.content, failed: part.is_error };
      case undefined:
        return [];
    }
  });
}

/** A longer name is cut here, and gets a dash and a hash. */
const MAX_SLUG_CHARS = 200;

const Placed = z.object({ cwd: z.string() });

export async function conversations(cwd: string, env: Env, limit: number) {
  const projects = join(configFolderOf(cwd, env), 'projects');
  const slug = slugOf(cwd);
  if (slug.length <= MAX_SLUG_CHARS) return conversationsIn([join(projects, slug)], readRow, limit);

  // The hash is the CLI's own affair, so projects whose paths begin alike are told apart by their rows.
  const alike = (await namesIn(projects)).filter((name) => name.startsWith(`${slug.slice(0, MAX_SLUG_CHARS)}-`));
  async function idOf(path: string) {
    const place = await firstIn(path, (row) => Placed.safeParse(row).data);
    return place?.cwd === cwd ? basename(path, '.jsonl') : undefined;
  }
  return conversationsIn(
    alike.map((name) => join(projects, name)),
    readRow,
    limit,
    { idOf },
  );
}
