/** Environment variables: which ones mark an agent CLI, and which must not reach what Skerry spawns. */

export type Env = Record<string, string>;

/** Set by agent CLIs for the commands they run: a mark, the CLI that it stands for, and where that names its session. */
const AGENT_MARKS: Record<string, [name: string, session?: string]> = {
  CLAUDECODE: ['Claude Code', 'CLAUDE_CODE_SESSION_ID'],
  CODEX_THREAD_ID: ['Codex', 'CODEX_THREAD_ID'],
  CODEX_SANDBOX: ['Codex'],
  GEMINI_CLI: ['Gemini CLI'],
  QWEN_CODE: ['Qwen Code', 'QWEN_CODE_SESSION_ID'],
  KIMI_CODE_SESSION_ID: ['Kimi Code', 'KIMI_CODE_SESSION_ID'],
  OPENCODE: ['OpenCode'],
  PI_CODING_AGENT: ['Pi', 'PI_SESSION_ID'],
  CURSOR_AGENT: ['Cursor'],
  AI_AGENT: ['an agent CLI'],
};

/** Names a keeper's child, so that a process which detaches from it can still be traced. */
export const MARK_VARIABLE = 'SKERRY_MARK';

const NOT_INHERITED = [
  /^SKERRY_(URL|TOKEN|MARK|TERMINAL|BRIDGE|API_KEY|HUB_KEY)$/,
  // The session of the agent CLI that ran us, as opposed to the person's settings for it.
  /^CLAUDE_(PID|PROJECT_DIR|ENV_FILE|EFFORT)$/,
  /^CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|CHILD_SESSION|SESSION_\w+|MESSAGING_\w+)$/,
  /^(CODEX_SANDBOX_NETWORK_DISABLED|CODEX_CI|CODEX_SESSION_ID|OPENCODE_PID|QWEN_CODE_SESSION_ID|PI_SESSION_(ID|FILE))$/,
  // npm's, from `npm start` or `npx`.
  /^(npm_\w+|INIT_CWD|NODE|COLOR)$/,
  // The terminal that we were started from.
  /^(TMUX|TMUX_PANE|STY|WINDOWID|COLUMNS|LINES|TERMCAP|TERM_PROGRAM\w*|TERM_SESSION_ID|VTE_VERSION)$/,
  /^(ITERM|KITTY|WEZTERM|GHOSTTY|ALACRITTY|ZELLIJ)(_\w+)?$/,
];

/** The agent CLI that a process with this environment was run by, if any, and the id of its session. */
export function agentCliOf(env: Env) {
  const [via, variable = ''] = Object.entries(AGENT_MARKS).find(([name]) => env[name])?.[1] ?? [];
  return { via, session: /^[\w.:-]{1,100}$/.exec(env[variable] ?? '')?.[0] };
}

export function inheritable(env: Record<string, string | undefined>): Env {
  const kept = Object.entries(env).filter(
    (entry): entry is [string, string] =>
      entry[1] !== undefined &&
      !Object.hasOwn(AGENT_MARKS, entry[0]) &&
      !NOT_INHERITED.some((name) => name.test(entry[0])),
  );
  const result = Object.fromEntries(kept);
  if (env.npm_execpath && result.PATH) result.PATH = withoutNpmFolders(result.PATH);
  return result;
}

/** npm puts the package's `.bin` folders first on PATH, and its `node-gyp-bin` after the last of them. */
function withoutNpmFolders(path: string) {
  const folders = path.split(':');
  return folders.slice(folders.findLastIndex((folder) => folder.endsWith('/node-gyp-bin')) + 1).join(':');
}

/** CLIs send loopback traffic to a configured proxy, which cannot reach us. */
export function withoutProxy({ NO_PROXY, no_proxy: lower = NO_PROXY }: Env) {
  const hosts = lower === '*' ? lower : [lower, '127.0.0.1'].filter(Boolean).join(',');
  return { NO_PROXY: hosts, no_proxy: hosts };
}
