/** An ACP tool call is named by its kind. Its input is whatever the agent has told of it. */
import { z } from 'zod';
import type { Deed } from '../../../guard/index.ts';
import { guessDeeds, pathOf } from '../deeds.ts';
import { commandAct, describeTools, editAct, patchAct, type Act, type Tools } from '../tool-calls.ts';

const Diff = z.object({ path: z.string(), oldText: z.string().nullish(), newText: z.string() });

const Told = z.object({
  title: z.string().default(''),
  input: z.unknown().optional(),
  notes: z.string().optional(),
  /** The protocol's own word on which files it touches, which is all that some agents give. */
  paths: z.array(z.string()).default([]),
  diffs: z.array(Diff).default([]),
});

const Command = z.object({
  command: z.string(),
  cwd: z.string().optional(),
  directory: z.string().optional(),
  workdir: z.string().optional(),
  // These would be hidden from the person.
  args: z.never().optional(),
  env: z.never().optional(),
});

const Write = z.strictObject({ path: z.string(), content: z.string() });

/** Hermes sends a patch of several files as one diff, whose path is a list of them all. */
const Patch = z.object({ arguments: z.object({ mode: z.literal('patch'), patch: z.string() }) });

function actOf(kind: string, { title, input, notes, paths, diffs }: z.infer<typeof Told>): Act {
  const run = kind === 'execute' ? Command.safeParse(input).data : undefined;
  if (run) return commandAct(run.command, run.cwd ?? run.directory ?? run.workdir);

  const write = kind === 'edit' ? Write.safeParse(input).data : undefined;
  if (write) return editAct(write.path, { after: write.content });

  const patch = kind === 'edit' ? Patch.safeParse(input).data?.arguments.patch : undefined;
  if (patch) return patchAct(patch, pathOf);

  const [first] = diffs;
  if (first && diffs.every(({ path }) => path === first.path))
    return editAct(
      first.path,
      ...diffs.map(({ oldText, newText }) => ({ before: oldText || undefined, after: newText })),
    );

  // Gemini CLI gives a command only as the title.
  const deeds = (cwd: string): Deed[] => [
    ...(kind === 'execute' ? [{ type: 'command' as const, command: title, cwd }] : []),
    ...guessDeeds(kind, { ...Object(input) } as Record<string, unknown>, cwd),
    ...guessDeeds(kind, { paths: [...paths, ...diffs.map(({ path }) => path)] }, cwd),
  ];
  const details = [input, first && diffs].filter(Boolean).map((each) => JSON.stringify(each, undefined, 2));
  const lead = `Wants to ${kind === 'execute' ? 'run' : 'use'} ${title}`;
  return {
    type: 'shown',
    summary: title,
    deeds,
    subject: { type: 'text', lead, text: [title, notes, ...details].filter(Boolean).join('\n') },
  };
}

const KINDS = ['read', 'edit', 'delete', 'move', 'search', 'execute', 'think', 'fetch', 'switch_mode', 'other'];

const described = describeTools(
  Object.fromEntries(KINDS.map((kind) => [kind, Told.transform((told) => actOf(kind, told))])),
);

export const tools: Tools = {
  ...described,
  happeningOf(callId, call) {
    const happening = described.happeningOf(callId, call);
    const { tool } = call.input;
    return happening.type === 'tool' && typeof tool === 'string' ? { ...happening, name: tool } : happening;
  },
  stepOf: (call) => described.stepOf(call).replace(`${call.name} `, ''),
  // Gemini CLI gives a command only as the title.
  runsSkerry: ({ name, input }) =>
    name === 'execute' && /\bskerry\b/.test(Command.safeParse(input.input).data?.command ?? String(input.title)),
};
