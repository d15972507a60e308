import type { Reply } from './script.ts';

export const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');

const SHELL_TOOLS = new Set(['Bash', 'bash', 'run_shell_command']);

/** The tool call that a reply makes, under the name that this CLI offers it by. */
export function callOf({ shell, skerry, tool, input = {} }: Reply, offered: string[]) {
  // Codex asks only about a command that wants to leave its sandbox.
  if (shell !== undefined && offered.includes('exec_command'))
    return {
      name: 'exec_command',
      input: { cmd: shell, sandbox_permissions: 'require_escalated', justification: 'To write' },
    };
  if (shell !== undefined)
    return { name: offered.find((each) => SHELL_TOOLS.has(each)) ?? 'Bash', input: { command: shell } };
  const name = skerry ? (offered.find((each) => each.endsWith(`_${skerry}`)) ?? `mcp__skerry__${skerry}`) : tool;
  return name && { name, input };
}
