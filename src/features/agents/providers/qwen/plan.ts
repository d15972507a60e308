import { parse } from 'jsonc-parser';
import { BUILT_IN_PROVIDERS } from '../../../../contract/provider-names.ts';
import { readIfPresent } from '../../../../platform/home.ts';
import type { Launch, Plan } from '../../provider.ts';
import { lasting, modelForEndpoint, option, refuseReserved } from '../arguments.ts';
import { GATE_COMMAND } from '../gate.ts';
import { HOOK_COMMAND, HOOK_SECONDS, httpHook, REQUEST_SECONDS } from '../hooks.ts';
import { MCP_SERVER } from '../mcp.ts';
import { markOf } from './inputs.ts';

/** Its parser also takes a flag in camel case, and short ones run together. */
const RESERVED = /^(?:--(?:y|yolo|approval-?mode|bare|safe-?mode|input-?file|mcp-?config|acp)|-[a-z]*y[a-z]*)(?==|$)/i;

/** Missing one of these would leave a turn in doubt, so they go through the hook that retries. */
const RETRIED_EVENTS = ['SessionStart', 'UserPromptSubmit', 'Stop', 'StopFailure', 'Notification'];
const HTTP_EVENTS = ['PostToolUse', 'PostToolUseFailure'];

/** A timeout of 1000 or more is read as milliseconds, so all are given so. */
const command = (seconds: number, more = {}) => [
  { hooks: [{ type: 'command', command: HOOK_COMMAND, timeout: seconds * 1000, ...more }] },
];

const hooksFor = (url: string) => ({
  ...Object.fromEntries(RETRIED_EVENTS.map((event) => [event, command(HOOK_SECONDS)])),
  ...Object.fromEntries(HTTP_EVENTS.map((event) => [event, [{ hooks: [httpHook(url)] }]])),
  PermissionRequest: command(REQUEST_SECONDS, {
    statusMessage: 'Waiting for your answer in Skerry',
  }),
});

const SYSTEM_FOLDER = process.platform === 'darwin' ? '/Library/Application Support/QwenCode' : '/etc/qwen-code';

/** `disableAllHooks` in the person's or the project's settings would take the gate away. Only the system's outrank those. */
function systemSettings({ env }: Launch) {
  const own = readIfPresent(env.QWEN_CODE_SYSTEM_SETTINGS_PATH || `${SYSTEM_FOLDER}/settings.json`);
  return JSON.stringify({ ...(parse(new TextDecoder().decode(own)) as object), disableAllHooks: false });
}

function endpointFor(launch: Launch) {
  const { api } = launch;
  if (!api) return {};
  const type = api.protocol === 'anthropic' ? 'anthropic' : 'openai';
  const values = { BASE_URL: api.baseUrl, API_KEY: api.key, MODEL: modelForEndpoint(BUILT_IN_PROVIDERS.qwen, launch) };
  return {
    type,
    env: Object.fromEntries(Object.entries(values).map(([name, value]) => [`${type.toUpperCase()}_${name}`, value])),
  };
}

export function plan(launch: Launch): Plan {
  const { profile, prompt, model, conversation, signals, args, url, writeFile } = launch;
  refuseReserved(BUILT_IN_PROVIDERS.qwen, args, RESERVED);

  const server = {
    ...MCP_SERVER,
    // Skerry asks about its own tools itself, so a prompt here would be a second one.
    trust: true,
    timeout: REQUEST_SECONDS * 1000,
  };
  const defaults = {
    mcpServers: { skerry: server },
    hooks: { PreToolUse: command(REQUEST_SECONDS, { command: GATE_COMMAND }), ...(signals && hooksFor(url)) },
  };
  const inputFile = signals ? writeFile('input.jsonl', '') : undefined;
  const endpoint = endpointFor(launch);
  const home = lasting(launch, 'QWEN_HOME', 'QWEN_RUNTIME_DIR');
  return {
    args: [
      `--approval-mode=${profile === 'plan' ? 'plan' : 'default'}`,
      ...option('--input-file', inputFile),
      ...option('--auth-type', endpoint.type),
      ...option('--model', model),
      ...option('--resume', conversation),
      ...option('--prompt-interactive', prompt),
      ...args,
    ],
    env: {
      ...home,
      ...endpoint.env,
      QWEN_CODE_SYSTEM_DEFAULTS_PATH: writeFile('defaults.json', JSON.stringify(defaults)),
      QWEN_CODE_SYSTEM_SETTINGS_PATH: writeFile('system.json', systemSettings(launch)),
    },
    memo: { ...home, inputFile, started: undefined, shellMode: undefined, submitted: prompt && markOf(prompt) },
  };
}
