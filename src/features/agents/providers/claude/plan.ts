import { SkerryError } from '../../../../contract/errors.ts';
import { routes } from '../../../../contract/routes.ts';
import { installation } from '../../../../platform/installation.ts';
import type { Launch, Plan } from '../../provider.ts';
import { statusLineFor } from './status-line.ts';
import { configFolderOf } from './transcript.ts';

/** These would loosen the profile, replace our settings, or switch the hooks off. */
const RESERVED =
  /^--(?:(?:allow-)?dangerously-skip-permissions|permission-mode|settings|bare|safe-mode|bg|background)(?==|$)/;

/** Missing one of these would leave a turn or a request in doubt, so they go through the hook that retries. */
const RETRIED_EVENTS = ['SessionStart', 'UserPromptSubmit', 'Stop'];

/** These come often, or the CLI does not wait for them, so they take the fast way. */
const HTTP_EVENTS = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PostToolBatch', 'StopFailure'];

const HOOK_SECONDS = 30;

/** How long a request can be answered from Skerry. After that, its dialog is still there in the terminal. */
const REQUEST_SECONDS = 7 * 24 * 60 * 60;

const MANY = Infinity;

export const LASTING_FLAGS = {
  '--add-dir': MANY,
  '--agent': 1,
  '--allowed-tools': MANY,
  '--allowedTools': MANY,
  '--append-system-prompt': 1,
  '--disable-slash-commands': 0,
  '--disallowed-tools': MANY,
  '--disallowedTools': MANY,
  '--effort': 1,
  '--fallback-model': 1,
  '--model': 1,
  '--no-chrome': 0,
  '--plugin-dir': 1,
  '--restricted': 0,
  '--setting-sources': 1,
  '--strict-mcp-config': 0,
  '--system-prompt': 1,
  '--tools': MANY,
};

/** Skerry asks about its own tools itself, so a prompt here would be a second one. */
const permissions = { allow: ['mcp__skerry'], disableAutoMode: 'disable', disableBypassPermissionsMode: 'disable' };

function hookSettings(url: string) {
  // With `args`, the CLI runs the command without a shell.
  const command = (timeout: number) => [
    { hooks: [{ type: 'command', command: process.execPath, args: [installation.hook], timeout }] },
  ];
  const http = {
    type: 'http',
    url: url + routes.hook,
    headers: { Authorization: 'Bearer $SKERRY_TOKEN' },
    allowedEnvVars: ['SKERRY_TOKEN'],
    timeout: HOOK_SECONDS,
  };
  return {
    disableAllHooks: false,
    hooks: {
      ...Object.fromEntries(RETRIED_EVENTS.map((event) => [event, command(HOOK_SECONDS)])),
      ...Object.fromEntries(HTTP_EVENTS.map((event) => [event, [{ hooks: [http] }]])),
      PermissionRequest: command(REQUEST_SECONDS),
    },
  };
}

export function plan(launch: Launch): Plan {
  const { cwd, profile, prompt, model, conversation, memo, api, signals, args, url, writeFile } = launch;
  const reserved = args.map((arg) => RESERVED.exec(arg)?.[0]).find(Boolean);
  if (reserved)
    throw new SkerryError(
      'BAD_REQUEST',
      `${reserved} would override the profile or the hooks that Skerry gives Claude Code. Leave it out, and choose a profile.`,
    );

  const server = {
    type: 'http',
    url: url + routes.mcp,
    headers: { Authorization: 'Bearer ${SKERRY_TOKEN}' },
    timeout: REQUEST_SECONDS * 1000,
  };
  // After a reboot the launch's environment is gone, and the conversation is where that one said.
  const CLAUDE_CONFIG_DIR = memo.ownConfigFolder ?? launch.env.CLAUDE_CONFIG_DIR;
  const env = {
    ...(CLAUDE_CONFIG_DIR && { CLAUDE_CONFIG_DIR }),
    ...(api && { ANTHROPIC_BASE_URL: api.baseUrl, ANTHROPIC_AUTH_TOKEN: api.key, ANTHROPIC_API_KEY: '' }),
  };
  const configFolder = configFolderOf(cwd, { ...launch.env, ...env });
  const settings = {
    permissions,
    ...(signals && { ...hookSettings(url), statusLine: statusLineFor(cwd, configFolder) }),
  };

  return {
    env,
    args: [
      `--settings=${writeFile('settings.json', JSON.stringify(settings))}`,
      `--mcp-config=${writeFile('mcp.json', JSON.stringify({ mcpServers: { skerry: server } }))}`,
      `--permission-mode=${profile === 'plan' ? 'plan' : 'default'}`,
      ...(model === undefined ? [] : [`--model=${model}`]),
      ...(conversation === undefined ? [] : [`--resume=${conversation}`]),
      ...args,
      // A prompt of one word could be taken for a subcommand, such as `update`; the space prevents that.
      ...(prompt === undefined ? [] : ['--', `${prompt} `]),
    ],
    memo: { configFolder, ownConfigFolder: CLAUDE_CONFIG_DIR, launchedAt: String(Date.now()) },
  };
}
