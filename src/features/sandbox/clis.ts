/** What each agent CLI needs in a sandbox. Paths are under the person's home. */

export type Cli = {
  /** Its own folder, which no other sandbox sees. */
  folder: string;
  /** A variable that moves the folder, and the folder's place under that. */
  movedBy: [variable: string, below?: string];
  /** The entries where its writes last. A name with no dot is a folder. Of the others, it gets copies of settings, and can read the rest. */
  kept: string[];
  /** The entries that it begins without, and whose writes end with the run: it, or another run of it, executes some. */
  fresh?: RegExp;
  /** An entry whose files are named by process id, which repeats across sandboxes. It leads into the launch's folder. */
  perRun?: string;
  /** In place of `kept`, for a folder whose database must be shared as a whole: all is writable but these. */
  locked?: string[];
  /** Its folder of locks and recent choices, of which it runs nothing. */
  state?: string;
  /** Further folders of its own that it executes some of. They are empty for the run, and on macOS out of reach. */
  emptied?: string[];
  /** Folders of settings that it must be able to add to, in the project unless they begin with `~`. */
  touched?: string[];
  /** A file that lies beside the folder, and in it once the variable is set. */
  beside?: string;
  /** The files that may name its model's URL, in its folder unless they begin with `~`. */
  settings?: string[];
  /** The variables that are its own: it gets them although they are secret, and reaches the URLs in them. */
  variables: RegExp;
  hosts: string[];
};

const ANTHROPIC = ['api.anthropic.com', 'console.anthropic.com', 'platform.claude.com', 'claude.ai'];
const OPENAI = ['api.openai.com', 'auth.openai.com', 'chatgpt.com', '*.chatgpt.com'];
const GOOGLE = ['generativelanguage', 'cloudcode-pa', 'oauth2', 'aiplatform'].map((name) => `${name}.googleapis.com`);
const ANY_VENDOR = [...ANTHROPIC, ...OPENAI, ...GOOGLE, 'openrouter.ai'];

/** For a CLI that can use any vendor's model. */
export const MODEL_VARIABLES = /_API_KEY$|^(?:ANTHROPIC|OPENAI|AZURE_OPENAI|OPENROUTER|OLLAMA)_/;

export const CLIS: Record<string, Cli> = {
  claude: {
    folder: '.claude',
    movedBy: ['CLAUDE_CONFIG_DIR'],
    kept: ['projects', 'tasks', 'history.jsonl', '.credentials.json'],
    perRun: 'sessions',
    fresh: /^(?:shell-snapshots|session-env|file-history|debug|statsig|telemetry|backups|cache|paste-cache|ide)$/,
    state: '~/.local/state/claude',
    beside: '.claude.json',
    settings: ['settings.json'],
    variables: /^(?:ANTHROPIC|CLAUDE)_/,
    hosts: [...ANTHROPIC, 'downloads.claude.ai'],
  },
  codex: {
    folder: '.codex',
    movedBy: ['CODEX_HOME'],
    kept: ['sessions', 'history.jsonl', 'session_index.jsonl', 'auth.json'],
    fresh: /\.sqlite|lock|^(?:\.?tmp|log|shell_snapshots|cache|models_cache\.json|version\.json|installation_id)$/,
    settings: ['config.toml'],
    variables: /_API_KEY$|^(?:OPENAI|CODEX)_/,
    hosts: OPENAI,
  },
  opencode: {
    folder: '.local/share/opencode',
    movedBy: ['XDG_DATA_HOME', 'opencode'],
    kept: [],
    // A login can name a command to run, and a snapshot is a git repository.
    locked: ['auth.json', 'bin', 'worktree', 'repos'],
    state: '~/.local/state/opencode',
    emptied: ['~/.local/share/opencode/snapshot'],
    touched: ['~/.config/opencode', '.opencode'],
    settings: ['~/.config/opencode/opencode.json', '~/.config/opencode/opencode.jsonc'],
    variables: MODEL_VARIABLES,
    hosts: [...ANY_VENDOR, 'opencode.ai', '*.opencode.ai', 'models.dev'],
  },
  gemini: {
    folder: '.gemini',
    movedBy: ['GEMINI_CLI_HOME', '.gemini'],
    kept: ['oauth_creds.json'],
    fresh: /^(?:history|projects\.json.*|state\.json)$/,
    variables: /^(?:GEMINI|GOOGLE)_/,
    hosts: GOOGLE,
  },
  qwen: {
    folder: '.qwen',
    movedBy: ['QWEN_HOME'],
    kept: ['projects', 'oauth_creds.json'],
    fresh: /^(?:tmp|debug|sessions|file-history|usage.*)$/,
    settings: ['settings.json'],
    variables: MODEL_VARIABLES,
    hosts: ['chat.qwen.ai', 'portal.qwen.ai', 'dashscope.aliyuncs.com', 'dashscope-intl.aliyuncs.com'],
  },
  pi: {
    folder: '.pi/agent',
    movedBy: ['PI_CODING_AGENT_DIR'],
    // Its login can name a command to run, so that is only read.
    kept: ['sessions'],
    settings: ['models.json'],
    variables: MODEL_VARIABLES,
    hosts: [...ANY_VENDOR, 'pi.dev'],
  },
  kimi: {
    folder: '.kimi-code',
    movedBy: ['KIMI_CODE_HOME'],
    kept: ['sessions', 'credentials', 'session_index.jsonl'],
    fresh: /^(?:logs|cache|telemetry|user-history|workspaces\.json)$/,
    settings: ['config.toml'],
    variables: /^(?:KIMI|MOONSHOT)_/,
    hosts: ['api.kimi.com', 'auth.kimi.com', 'api.moonshot.ai', 'api.moonshot.cn'],
  },
  hermes: {
    folder: '.hermes',
    movedBy: ['HERMES_HOME'],
    kept: ['sessions', 'memories', 'auth.json'],
    fresh: /^(?:logs|cache|state\.db.*)$/,
    settings: ['config.yaml'],
    variables: MODEL_VARIABLES,
    hosts: [...ANY_VENDOR, '*.nousresearch.com'],
  },
  grok: {
    folder: '.grok',
    movedBy: ['GROK_HOME'],
    kept: ['sessions', 'auth.json'],
    fresh: /^logs$/,
    variables: /^(?:GROK|XAI)_/,
    hosts: ['*.x.ai', '*.grok.com'],
  },
};
