import { z } from 'zod';
import { action, ANYONE, change, PERSON } from './action.ts';
import { argument, env, folder, id, timeoutMs, title } from './fields.ts';
import { MAX_COLS, MAX_DROP_PART_BYTES, MAX_READ_LINES, MAX_ROWS, MAX_WRITE_CHARS } from './limits.ts';
import { Served } from './sandbox.ts';

const cols = z.int().min(2).max(MAX_COLS);
const rows = z.int().min(1).max(MAX_ROWS);

export const Size = z.object({ cols, rows });
export type Size = z.infer<typeof Size>;

export const Terminal = z.object({
  id: z.string(),
  title: z.string(),
  status: z.enum(['running', 'exited']),
  pid: z.int(),
  exitCode: z.int().optional().describe('128 plus the signal if one ended it; absent if the end was not seen'),
  command: z.string().optional().describe('Absent for a shell or an agent'),
  cwd: z.string(),
  cols,
  rows,
  owner: z.string().describe('`person`, or the agent or link that its processes act as'),
  agentId: z.string().optional().describe('The agent whose CLI runs in it'),
  sandbox: z.string().optional().describe('If it runs in a sandbox: the project that it may write to'),
  ports: z.array(Served).optional().describe('The servers in its sandbox'),
  restore: z.boolean().describe('Whether it returns after a reboot or a quit'),
  createdAt: z.int(),
});
export type Terminal = z.infer<typeof Terminal>;

export const terminalActions = {
  'terminal.open': action({
    ...change,
    summary: 'Open a terminal that runs a command, or a shell',
    listed: true,
    input: {
      command: argument.min(1).optional().describe('A shell line; without it, an interactive shell'),
      cwd: folder.optional().describe("The folder to run in; by default the caller's"),
      title: title.optional(),
      cols: cols.optional(),
      rows: rows.optional(),
      env,
    },
    output: { id: z.string() },
    positional: ['command'],
  }),
  'terminal.write': action({
    ...change,
    summary: 'Type into a terminal',
    listed: true,
    routine: true,
    input: { id, data: z.string().max(MAX_WRITE_CHARS).describe('Sent as is; end a line with \\r') },
    positional: ['id', 'data'],
  }),
  'terminal.read': action({
    summary: "Read a terminal's text",
    listed: true,
    effect: 'read',
    callers: ANYONE,
    input: {
      id,
      lines: z
        .int()
        .min(1)
        .max(MAX_READ_LINES)
        .optional()
        .describe('The last N lines, history included; by default the screen'),
    },
    output: { text: z.string() },
    positional: ['id'],
  }),
  'terminal.wait': action({
    summary: 'Wait until a terminal shows some text, or exits',
    listed: true,
    effect: 'read',
    callers: ANYONE,
    input: {
      id,
      text: z.string().min(1).max(1000).optional().describe('Without it, wait for the exit'),
      timeoutMs,
    },
    output: {
      timedOut: z.boolean(),
      found: z.boolean().optional().describe('With `text`: false if the time ran out or the program exited first'),
      exitCode: z.int().optional(),
    },
    positional: ['id', 'text'],
  }),
  'terminal.list': action({
    summary: 'List the terminals',
    listed: true,
    effect: 'read',
    callers: ANYONE,
    input: {},
    output: { terminals: z.array(Terminal) },
  }),
  'terminal.search': action({
    summary: "Find lines in terminals' history, newest first",
    effect: 'read',
    callers: ANYONE,
    input: {
      query: z.string().min(1).max(1000).describe('Plain text, in any case'),
      id: id.optional().describe('Search only this terminal'),
      limit: z.int().min(1).max(10_000).default(200),
    },
    output: {
      matches: z.array(z.object({ id: z.string(), text: z.string() })),
      more: z.boolean().describe('The limit cut the list'),
    },
    positional: ['query'],
  }),
  'terminal.resize': action({
    ...change,
    summary: "Set a terminal's size",
    routine: true,
    input: { id, cols, rows },
    positional: ['id', 'cols', 'rows'],
  }),
  'terminal.rename': action({
    ...change,
    summary: 'Rename a terminal',
    input: { id, title },
    positional: ['id', 'title'],
  }),
  'terminal.keep': action({
    ...change,
    callers: PERSON,
    summary: 'Choose whether a terminal returns after a reboot or a quit',
    input: {
      id,
      restore: z
        .boolean()
        .default(true)
        .describe('When false, it is removed then; if it holds an agent, that stays ended'),
    },
    positional: ['id'],
  }),
  'terminal.drop': action({
    ...change,
    callers: PERSON,
    summary: 'Store a dropped file or a pasted image until its terminal is removed; nothing is typed',
    input: {
      id,
      name: z.string().min(1).max(1000).describe("The file's own name"),
      data: z
        .base64()
        .max(Math.ceil(MAX_DROP_PART_BYTES / 3) * 4)
        .describe('Its bytes in base64, at most 4 MiB at a time'),
      appendTo: z.string().max(5000).optional().describe('For each further part: the path that the first one got'),
    },
    output: { path: z.string(), quoted: z.string().describe('The path as one word for a shell') },
  }),
  'terminal.restart': action({
    ...change,
    summary: "Run a terminal's command again in place, keeping its history",
    input: { id, env },
    positional: ['id'],
  }),
  'terminal.close': action({
    ...change,
    summary: "End a terminal's programs; its card and history stay",
    listed: true,
    input: { id },
    positional: ['id'],
  }),
  'terminal.remove': action({
    ...change,
    summary: 'End a terminal, and delete its card and history',
    input: { id },
    positional: ['id'],
  }),
};
