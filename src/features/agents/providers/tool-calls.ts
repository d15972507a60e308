/** Tool calls as the person is shown them, whichever CLI makes them. */
import { basename, resolve } from 'node:path';
import { z } from 'zod';
import type { Subject } from '../../../contract/inbox.ts';
import type { Happening } from '../../../contract/transcript.ts';
import { patchFiles, type Deed } from '../../guard/index.ts';
import { guessDeeds, pathOf } from './deeds.ts';
import { editOf, fragmentHunks, hunks, type Reader, type Replacement } from './edit-preview.ts';

const MAX_SUMMARY_CHARS = 120;

export type Call = { name: string; input: Record<string, unknown> };

/** What a call would do. `shown` is for one that its CLI's adapter words itself. */
export type Act =
  | { type: 'command'; command: string; folder?: string }
  | { type: 'edit'; path: string; replacements: Replacement[] }
  | { type: 'shown'; subject: Subject; summary?: string; deeds?: (cwd: string) => Deed[] };

const fileOf = (path: unknown) => (typeof path === 'string' ? basename(path) : undefined);
const whole = (input: unknown) => JSON.stringify(input, undefined, 2);

function targetOf(act: Act) {
  if (act.type === 'command') return act.command;
  return act.type === 'edit' ? fileOf(act.path) : act.summary;
}

/** From the input alone, since the file has changed since. */
const pastDiff = ({ before, after }: Replacement) =>
  before === undefined ? hunks('', after) : fragmentHunks(before, after);

/** `acts` has a schema for each tool that we know. Any other, or one whose input does not fit, is shown with its whole input. */
export function describeTools(acts: Record<string, z.ZodType<Act>>) {
  const actOf = ({ name, input }: Call) => (Object.hasOwn(acts, name) ? acts[name]?.safeParse(input).data : undefined);

  /** What a call acts on, in one line. */
  function summaryOf(call: Call) {
    const { input } = call;
    const act = actOf(call);
    const guesses = [
      fileOf(input.file_path ?? input.filePath),
      input.command,
      input.pattern,
      input.url,
      fileOf(input.path),
      input.description,
    ];
    const summary = [act && targetOf(act), ...guesses].find((value) => typeof value === 'string') ?? '';
    return summary.slice(0, MAX_SUMMARY_CHARS).replaceAll(/\s+/g, ' ');
  }

  function subjectOf(call: Call, cwd: string, read?: Reader): Subject {
    const act = actOf(call);
    switch (act?.type) {
      case 'command':
        return { type: 'command', command: act.command, cwd: resolve(cwd, act.folder ?? '') };
      case 'edit':
        return editOf(resolve(cwd, act.path), act.replacements, read);
      case 'shown':
        return act.subject;
      case undefined:
        return { type: 'text', lead: `Wants to use ${call.name}`, text: whole(call.input) };
    }
  }

  function deedsOf(call: Call, cwd: string): Deed[] {
    const act = actOf(call);
    if (act?.type === 'command') return [{ type: 'command', command: act.command, cwd: pathOf(act.folder ?? '', cwd) }];
    if (act?.type === 'edit') return [{ type: 'write', path: pathOf(act.path, cwd) }];
    return act?.deeds?.(cwd) ?? guessDeeds(call.name, call.input, cwd);
  }

  return {
    /** Such as "Bash npm test" or "Edit total.ts". */
    stepOf: (call: Call) => `${call.name.replace(/^mcp__.+?__/, '')} ${summaryOf(call)}`.trim(),

    /** As the guard and the person see it. */
    describe: (call: Call, cwd: string) => ({
      deeds: deedsOf(call, cwd),
      subject: (read?: Reader) => subjectOf(call, cwd, read),
    }),

    happeningOf(callId: string, call: Call): Happening {
      const act = actOf(call);
      const text = act?.type === 'command' ? act.command : whole(call.input);
      const diff = act?.type === 'edit' ? act.replacements.map(pastDiff).join('\n') : undefined;
      return { type: 'tool', callId, name: call.name, summary: summaryOf(call), text, diff };
    },

    runsSkerry(call: Call) {
      const act = actOf(call);
      return act?.type === 'command' && /\bskerry\b/.test(act.command);
    },
  };
}

export type Tools = ReturnType<typeof describeTools>;

export const commandAct = (command: string, folder?: string): Act => ({ type: 'command', command, folder });
export const editAct = (path: string, ...replacements: Replacement[]): Act => ({ type: 'edit', path, replacements });

/** A patch can change many files, and is shown whole, in its own form, which reads as a diff. */
export function patchAct(patch: string, locate = (path: string, cwd: string) => resolve(cwd, path)): Act {
  const files = patchFiles(patch);
  const summary = files.map(({ path }) => path).join(', ');
  const diff = patch.replaceAll(/^\*\*\* (?:Begin|End) Patch\n?/gm, '').trimEnd();
  return {
    type: 'shown',
    summary,
    subject: { type: 'edit', path: summary, diff },
    deeds: (cwd) => files.map(({ type, path }) => ({ type, path: locate(path, cwd) })),
  };
}

/** Claude Code and Qwen Code give their file tools the same input. */
export const WriteFile = z
  .object({ file_path: z.string(), content: z.string() })
  .transform(({ file_path: path, content }) => editAct(path, { after: content }));
export const EditFile = z
  .object({
    file_path: z.string(),
    old_string: z.string(),
    new_string: z.string(),
    replace_all: z.boolean().optional(),
  })
  .transform((edit) =>
    editAct(edit.file_path, { before: edit.old_string, after: edit.new_string, everywhere: edit.replace_all }),
  );
