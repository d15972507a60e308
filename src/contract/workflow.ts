import { z } from 'zod';
import { action, change, read } from './action.ts';
import { Profile } from './caller.ts';
import { EnvironmentChoice } from './environment.ts';
import { argument, env, folder, id, timeoutMs, title, unlisted } from './fields.ts';
import { MAX_MESSAGE_CHARS, MAX_OPTIONS, MAX_SCRIPT_CHARS, MAX_STEPS_AT_ONCE } from './limits.ts';

const RunStatus = z.enum(['running', 'done', 'failed']);

export const Step = z.object({
  label: z.string(),
  phase: z.string().optional(),
  agentId: z.string().optional(),
  asks: z.literal(true).optional().describe('It is a question that waits for the person'),
  error: z.string().optional(),
});
export type Step = z.infer<typeof Step>;

export const Run = z.object({
  id: z.string(),
  name: z.string(),
  file: z.string().optional(),
  owner: z.string().describe('`person`, or the agent or link that ran it'),
  dryRun: z.literal(true).optional(),
  status: RunStatus,
  error: z.string().optional().describe('Why it failed; a cancelled run is a failed one'),
  phases: z.array(z.object({ title: z.string(), steps: z.int(), done: z.int(), failed: z.int() })),
  active: z.array(Step).describe('The steps under way'),
  failures: z.array(Step).describe('The latest steps that failed'),
  log: z.array(z.string()).describe('The latest lines'),
  tokens: z.int().optional(),
  costUsd: z.number().optional(),
  budget: z.int().optional(),
  createdAt: z.int(),
});
export type Run = z.infer<typeof Run>;

const shown = z.string().transform((text) => text.slice(0, 200).toWellFormed());
const Tighter = Profile.exclude(['unconfined']);

/** What a script may give `agent`, `ask` and `workflow`. */
export const ScriptCall = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('agent'),
    prompt: z
      .string()
      .trim()
      .min(1)
      .max(MAX_MESSAGE_CHARS / 2),
    provider: id.optional(),
    model: argument.min(1).optional(),
    schema: z.record(z.string(), z.unknown()).optional(),
    retries: z.int().min(0).max(10).default(2),
    cwd: argument.min(1).optional(),
    environment: EnvironmentChoice.optional(),
    profile: Tighter.optional(),
    label: shown.optional(),
    phase: shown.optional(),
  }),
  z.strictObject({
    type: z.literal('ask'),
    prompt: z.string().trim().min(1).max(10_000),
    options: z.array(z.string().trim().min(1).max(200)).max(MAX_OPTIONS).default([]),
    phase: shown.optional(),
  }),
  z.strictObject({ type: z.literal('workflow'), name: argument.min(1).max(500) }),
]);
export type ScriptCall = z.infer<typeof ScriptCall>;

const budget = z.int().min(1).optional().describe('In tokens; the run fails once it has spent them');
const script = z.string().min(1).max(MAX_SCRIPT_CHARS).optional();
const outcome = { status: RunStatus, result: z.unknown().optional(), error: z.string().optional() };

export const workflowActions = {
  'workflow.run': action({
    ...change,
    summary: 'Run a script that orchestrates agents (see the guide on workflow); its end wakes you',
    listed: true,
    input: {
      file: argument.min(1).optional().meta({ fill: 'path' }),
      script: script.describe('Its text, instead of a file'),
      args: z.unknown().optional().meta({ fill: 'json', description: 'Any JSON' }),
      dryRun: z.boolean().optional().describe('Check it and give the plan; no agent runs'),
      budget,
      cwd: folder
        .optional()
        .meta({ ...unlisted("Where its agents work; by default the caller's folder, or the file's"), fill: 'cwd' }),
      provider: id
        .optional()
        .meta(unlisted("For steps that name none; by default the caller's, or the first that is installed")),
      profile: Tighter.optional().meta(
        unlisted("For its agents; by default the caller's, or the one last used in that folder"),
      ),
      concurrency: z
        .int()
        .min(1)
        .max(MAX_STEPS_AT_ONCE)
        .optional()
        .meta(unlisted('Agents at once; by default two fewer than the cores, from 2 to 16')),
      env,
    },
    output: { id: z.string(), view: z.string().optional().describe("A dry run's plan") },
    positional: ['file'],
  }),
  'workflow.wait': action({
    ...read,
    summary: 'Wait for a run to end',
    listed: true,
    input: { id, timeoutMs },
    output: { ...outcome, timedOut: z.boolean() },
    positional: ['id'],
  }),
  'workflow.list': action({
    ...read,
    summary: 'List the runs, with their progress',
    input: {},
    output: { runs: z.array(Run) },
  }),
  'workflow.result': action({
    ...read,
    summary: "Read a run's result, and those of its steps, also after a failure",
    input: {
      id,
      from: z.int().min(0).default(0).describe('The first step to give'),
      limit: z.int().min(0).max(1000).default(100),
    },
    output: { ...outcome, steps: z.array(Step.extend({ result: z.unknown().optional() })), more: z.boolean() },
    positional: ['id'],
  }),
  'workflow.cancel': action({
    ...change,
    summary: 'End a run and its agents; it can be resumed',
    input: { id },
    positional: ['id'],
  }),
  'workflow.resume': action({
    ...change,
    summary: 'Run it again from its file as that is now, reusing every finished step that has not changed',
    input: { id, script: script.describe('New text, for a run that has no file'), budget, env },
    positional: ['id'],
  }),
  'workflow.remove': action({
    ...change,
    summary: "Delete a run that has ended, and its agents' cards; those with a worktree or another environment stay",
    input: { id },
    positional: ['id'],
  }),
  'workflow.promote': action({
    ...change,
    summary: 'Make an agent an orchestrator: it gets that duty, and all the workflow tools',
    input: { id: id.describe('An agent'), off: z.boolean().optional().describe('Take that back') },
    positional: ['id'],
  }),
  'workflow.start': action({
    ...change,
    summary: 'Start a new orchestrator on a task',
    input: {
      task: argument.trim().min(1).max(20_000),
      cwd: folder.optional(),
      provider: id.optional().describe("By default the caller's, or the first that is installed"),
      profile: Tighter.optional(),
      model: argument.min(1).optional(),
      title: title.optional(),
      env,
    },
    output: { id: z.string().describe('The agent') },
    positional: ['task'],
  }),
};
