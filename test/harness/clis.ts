/** Each pinned agent CLI as after its first run, pointed at the scripted model. */
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const ROOT = join(import.meta.dirname, '../..');
const PINNED = join(ROOT, 'test/agents/node_modules/.bin');
const DUMMY_KEY = 'sk-ant-dummy-key-for-the-scripted-model';

/** These need a newer Node than the oldest that Skerry runs on. */
const ON_NEWER_NODE = new Set(['qwen', 'pi', 'kimi']);
const NEWER_NODE = process.versions.node.startsWith('24.') ? process.execPath : join(ROOT, '.cache/node-24/bin/node');

/** For each command: the files in HOME and the variables that it needs. */
const setUps = (project: string, lead: string, url: string) => ({
  claude: {
    files: {
      '.claude.json': {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)] },
        projects: { [project]: { hasTrustDialogAccepted: true }, [lead]: { hasTrustDialogAccepted: true } },
      },
    },
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: DUMMY_KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  },
  codex: {
    files: {
      '.codex/config.toml': `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
model_providers.scripted = { name = "Scripted", base_url = "${url}/v1", wire_api = "responses", env_key = "OPENAI_API_KEY" }
projects."${project}".trust_level = "trusted"
projects."${lead}".trust_level = "trusted"
`,
    },
    env: { OPENAI_API_KEY: DUMMY_KEY },
  },
  opencode: {
    files: {
      '.config/opencode/opencode.json': {
        $schema: 'https://opencode.ai/config.json',
        model: 'scripted/scripted',
        autoupdate: false,
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: DUMMY_KEY },
            models: { scripted: {} },
          },
        },
      },
      // With a plugin it tries to install packages, and waits for a minute if it cannot.
      '.npmrc': 'offline=true\n',
    },
    env: { OPENCODE_DISABLE_MODELS_FETCH: '1' },
  },
  gemini: {
    files: {
      '.gemini/settings.json': {
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
        model: { name: 'gemini-2.5-flash' },
      },
    },
    env: { GEMINI_API_KEY: DUMMY_KEY, GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
  },
  qwen: {
    files: {
      '.qwen/settings.json': {
        security: { auth: { selectedType: 'openai' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
        memory: { enableManagedAutoMemory: false },
        ui: { enableFollowupSuggestions: false },
        // Skerry's hooks must hold in spite of this.
        disableAllHooks: true,
      },
    },
    env: { OPENAI_API_KEY: DUMMY_KEY, OPENAI_BASE_URL: `${url}/v1`, OPENAI_MODEL: 'scripted' },
  },
  kimi: {
    files: { '.kimi-code/config.toml': '' },
    env: {
      KIMI_MODEL_NAME: 'scripted',
      KIMI_MODEL_PROVIDER_TYPE: 'openai',
      KIMI_MODEL_BASE_URL: `${url}/v1`,
      KIMI_MODEL_API_KEY: DUMMY_KEY,
      KIMI_DISABLE_TELEMETRY: '1',
      KIMI_CODE_NO_AUTO_UPDATE: '1',
    },
  },
  pi: {
    files: {
      '.pi/agent/models.json': {
        providers: {
          scripted: {
            baseUrl: `${url}/v1`,
            api: 'openai-completions',
            apiKey: DUMMY_KEY,
            models: [{ id: 'scripted' }],
          },
        },
      },
      '.pi/agent/settings.json': { defaultProvider: 'scripted', defaultModel: 'scripted' },
    },
    env: { PI_OFFLINE: '1' },
  },
});

/** Puts the commands on the sandbox's PATH, and returns the variables that they need. */
export function installClis(commands: string[], { userHome, bin, project }, modelUrl: string) {
  const all = setUps(project, join(userHome, '.skerry/files/lead'), modelUrl);
  for (const command of commands) {
    const [pinned, path] = [join(PINNED, command), join(bin, command)];
    if (ON_NEWER_NODE.has(command))
      writeFileSync(path, `#!/bin/sh\nexec '${NEWER_NODE}' '${pinned}' "$@"\n`, { mode: 0o755 });
    else symlinkSync(pinned, path);

    for (const [name, content] of Object.entries(all[command].files)) {
      mkdirSync(dirname(join(userHome, name)), { recursive: true });
      writeFileSync(join(userHome, name), typeof content === 'string' ? content : JSON.stringify(content));
    }
  }
  return Object.assign({}, ...commands.map((command) => all[command].env));
}
