/** Claude Code's tool calls, as the person is shown them. */
import { basename, resolve } from 'node:path';
import { z } from 'zod';
import type { Subject } from '../../../../contract/inbox.ts';
import { editOf, fragmentHunks, hunks } from '../edit-preview.ts';
import type { ToolCall } from './payload.ts';

const MAX_STEP_CHARS = 120;

const Bash = z.object({ command: z.string() });
const Write = z.object({ file_path: z.string(), content: z.string() });
const Edit = z.object({
  file_path: z.string(),
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});
const ExitPlan = z.object({ plan: z.string().default('The plan is in its last reply.') });
const Ask = z.object({
  questions: z.array(
    z.object({
      question: z.string(),
      options: z.array(z.object({ label: z.string(), description: z.string().optional() })),
      multiSelect: z.boolean().default(false),
    }),
  ),
});

function knownSubject({ tool_name: tool, tool_input: input }: ToolCall, cwd: string): Subject | undefined {
  const as = <Shape>(name: string, schema: z.ZodType<Shape>) =>
    tool === name ? schema.safeParse(input).data : undefined;

  const bash = as('Bash', Bash);
  if (bash) return { type: 'command', command: bash.command, cwd };

  const write = as('Write', Write);
  if (write) return editOf(resolve(cwd, write.file_path), { after: write.content });

  const edit = as('Edit', Edit);
  if (edit)
    return editOf(resolve(cwd, edit.file_path), {
      before: edit.old_string,
      after: edit.new_string,
      everywhere: edit.replace_all,
    });

  const plan = as('ExitPlanMode', ExitPlan);
  if (plan) return { type: 'text', lead: 'Wants to stop planning, and carry this plan out', text: plan.plan };

  const questions = as('AskUserQuestion', Ask)?.questions;
  return (
    questions && {
      type: 'questions',
      questions: questions.map(({ question, options, multiSelect }) => ({
        prompt: question,
        options,
        multiple: multiSelect,
      })),
    }
  );
}

/** A tool that we do not know is shown with its whole input. */
export function subjectOf(call: ToolCall, cwd: string): Subject {
  return (
    knownSubject(call, cwd) ?? {
      type: 'text',
      lead: `Wants to use ${call.tool_name}`,
      text: JSON.stringify(call.tool_input, undefined, 2),
    }
  );
}

/** What a call acts on, in one line. */
export function objectOf({ tool_input: input }: ToolCall) {
  const path = typeof input.file_path === 'string' ? basename(input.file_path) : undefined;
  const object =
    [path, input.command, input.pattern, input.url, input.description].find((value) => typeof value === 'string') ?? '';
  return object.slice(0, MAX_STEP_CHARS).replaceAll(/\s+/g, ' ');
}

/** Such as "Bash npm test" or "Edit total.ts". */
export const stepOf = (call: ToolCall) => `${call.tool_name.replace(/^mcp__.+?__/, '')} ${objectOf(call)}`.trim();

/** A past edit, from its input alone, since the file has changed since. */
export function diffOf({ tool_name: tool, tool_input: input }: ToolCall) {
  const [write, edit] = [Write.safeParse(input).data, Edit.safeParse(input).data];
  if (tool === 'Write' && write) return hunks('', write.content);
  return tool === 'Edit' && edit ? fragmentHunks(edit.old_string, edit.new_string) : undefined;
}
