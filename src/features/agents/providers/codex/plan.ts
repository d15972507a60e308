import { BUILT_IN_PROVIDERS } from '../../../../contract/provider-names.ts';
import type { Launch, Plan } from '../../provider.ts';
import { lasting, option, refuseReserved } from '../arguments.ts';
import { GATE_COMMAND } from '../gate.ts';
import { HOOK_COMMAND, HOOK_SECONDS, REQUEST_SECONDS } from '../hooks.ts';
import { MCP_PROGRAM, MCP_VARIABLES } from '../mcp.ts';
import { trustFor } from './trust.ts';

const RESERVED_FLAGS =
  /^(?:-[saC]|--(?:sandbox|ask-for-approval|approve-for-me|full-auto|yolo|dangerously[\w-]*|add-dir|cd|remote|cloud)(?==|$))/;
const RESERVED_KEYS =
  /^(?:-c=?|--config=|--disable=)?\s*(?:(?:features\.)?hooks$|(?:(?:features\.)?hooks|approval\w*|sandbox\w*|(?:default_)?permissions|mcp_servers\.skerry)(?=\s*[.=]))/;

/** Its first turn waits this long for MCP servers, which a busy machine needs. Marking ours `required` would hold up its input box. */
const TOOLS_GRACE_MS = 10_000;

/** Timeouts are in seconds. */
const usual = { timeout: HOOK_SECONDS };
const HOOKS = {
  SessionStart: usual,
  UserPromptSubmit: usual,
  PermissionRequest: { timeout: REQUEST_SECONDS, statusMessage: 'Waiting for your answer in Skerry' },
  PostToolUse: { ...usual, async: true },
  Stop: usual,
  // The most that Codex allows here.
  Interrupt: { timeout: 3 },
};

const GATE = { PreToolUse: { command: GATE_COMMAND, timeout: REQUEST_SECONDS } };

/** A JSON string, number or boolean is also one in TOML. */
function toml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toml).join(',')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, each]) => `${toml(key)}=${toml(each)}`)
    .join(',')}}`;
}

const set = (key: string, value: unknown) => ['-c', `${key}=${toml(value)}`];

async function hookFlags(launch: Launch) {
  const flags = Object.entries({ ...GATE, ...(launch.signals && HOOKS) }).flatMap(([event, options]) =>
    set(`hooks.${event}`, [{ hooks: [{ type: 'command', command: HOOK_COMMAND, ...options }] }]),
  );
  return [...flags, ...set('hooks.state', await trustFor(launch, flags))];
}

export async function plan(launch: Launch): Promise<Plan> {
  const { profile, prompt, model, conversation, api, args } = launch;
  for (const reserved of [RESERVED_FLAGS, RESERVED_KEYS]) refuseReserved(BUILT_IN_PROVIDERS.codex, args, reserved);
  const home = lasting(launch, 'CODEX_HOME');

  const server = {
    ...MCP_PROGRAM,
    env_vars: MCP_VARIABLES,
    // Skerry asks about its own tools itself, so a prompt here would be a second one.
    default_tools_approval_mode: 'approve',
    tool_timeout_sec: REQUEST_SECONDS,
  };
  const endpoint = api && {
    name: 'Skerry endpoint',
    base_url: api.baseUrl,
    wire_api: 'responses',
    env_key: 'SKERRY_API_KEY',
  };
  return {
    args: [
      '--no-daemon',
      // Codex asks only to leave its sandbox, so with one that only reads it asks about every change.
      // Under auto nobody is asked, and ours is around it.
      `--sandbox=${profile === 'auto' ? 'danger-full-access' : 'read-only'}`,
      `--ask-for-approval=${profile === 'plan' ? 'never' : 'on-request'}`,
      ...set('approvals_reviewer', 'user'),
      ...set('mcp_servers.skerry', server),
      ...set('mcp_optional_startup_grace_ms', TOOLS_GRACE_MS),
      ...(endpoint ? [...set('model_providers.skerry', endpoint), ...set('model_provider', 'skerry')] : []),
      ...(await hookFlags({ ...launch, env: { ...launch.env, ...home } })),
      ...option('--model', model),
      ...args,
      ...(conversation === undefined ? [] : ['resume', conversation]),
      ...(prompt === undefined ? [] : ['--', `${prompt} `]),
    ],
    env: { ...home, ...(api && { SKERRY_API_KEY: api.key }) },
    memo: { ...home, started: undefined, turn: undefined, turnState: undefined },
  };
}
