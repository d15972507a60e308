/** What Claude Code, Codex and Qwen Code have in common: hooks of one shape. */
import { z } from 'zod';
import { routes } from '../../../contract/routes.ts';
import { shellQuote } from '../../../contract/shell-quote.ts';
import { installation } from '../../../platform/installation.ts';
import type { Call } from './tool-calls.ts';

export const HOOK_SECONDS = 30;

/** A daemon that is being restarted answers well within this. */
const HTTP_HOOK_SECONDS = 10;

/** How long a request can be answered from Skerry. After that, it is for the terminal. */
export const REQUEST_SECONDS = 7 * 24 * 60 * 60;

/** The hook that retries through a restart of the daemon, as a shell line. */
export const HOOK_COMMAND = [process.execPath, installation.hook].map(shellQuote).join(' ');

/** The fast way, for what comes often and may be lost. */
export const httpHook = (url: string) => ({
  type: 'http',
  url: url + routes.hook,
  headers: { Authorization: 'Bearer $SKERRY_TOKEN' },
  allowedEnvVars: ['SKERRY_TOKEN'],
  timeout: HTTP_HOOK_SECONDS,
});

export const ToolCall = z.object({ tool_name: z.string(), tool_input: z.record(z.string(), z.unknown()) });
export type ToolCall = z.infer<typeof ToolCall>;

export const callOf = ({ tool_name: name, tool_input: input }: ToolCall): Call => ({ name, input });

export const hook = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  z.object({
    hook_event_name: z.literal(name),
    session_id: z.string(),
    cwd: z.string().optional(),
    /** Present when a subagent is acting. */
    agent_id: z.string().optional(),
    ...shape,
  });

export const decide = (decision: object) => ({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } });
