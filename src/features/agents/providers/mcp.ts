import { installation } from '../../../platform/installation.ts';

/** Over stdio and not HTTP, because this program repeats a call that a restart of the daemon cuts off. CLIs do not. */
export const MCP_PROGRAM = { command: process.execPath, args: [installation.cli, 'mcp'] };

export const MCP_VARIABLES = ['SKERRY_URL', 'SKERRY_TOKEN'];

/** For a CLI that expands `${NAME}` in its settings, so that the token is in no file. */
export const MCP_SERVER = {
  ...MCP_PROGRAM,
  env: Object.fromEntries(MCP_VARIABLES.map((name) => [name, `\${${name}}`])),
};
