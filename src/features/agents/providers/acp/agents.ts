/** The ACP agents that Skerry knows by name. */
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { SkerryError } from '../../../../contract/errors.ts';
import { BUILT_IN_PROVIDERS } from '../../../../contract/provider-names.ts';
import { readIfPresent } from '../../../../platform/home.ts';
import type { Launch, Provider } from '../../provider.ts';
import { folderOf, lasting, option } from '../arguments.ts';
import { acpProvider, planAcp } from './index.ts';

const known = (id: keyof typeof BUILT_IN_PROVIDERS, install: string, ...acpArgs: string[]) =>
  acpProvider({ id, name: BUILT_IN_PROVIDERS[id], command: id, install }, acpArgs);

export const kimi = known('kimi', 'npm install -g @moonshot-ai/kimi-code', 'acp');
export const hermes = known('hermes', "uv tool install 'hermes-agent[acp]'", 'acp');

export const grok: Provider = {
  ...known('grok', 'curl -fsSL https://x.ai/cli/install.sh | bash'),
  plan(launch) {
    // Its options belong to `agent`, and `stdio` takes none. A leader would run the tools outside this terminal.
    const args = ['--no-leader', ...option('--model', launch.model), ...launch.args, 'stdio'];
    return planAcp(BUILT_IN_PROVIDERS.grok, { ...launch, model: undefined, args }, ['agent']);
  },
};

const SignIn = z.object({ security: z.object({ auth: z.object({ selectedType: z.string() }) }) });

/** Its chosen sign-in outranks a key, and choosing another over ACP would rewrite its settings. */
function requireKeySignIn({ cwd, env }: Launch) {
  const settings = readIfPresent(join(folderOf('GEMINI_CLI_HOME', '')(cwd, env), '.gemini/settings.json'));
  const type = SignIn.safeParse(parse(new TextDecoder().decode(settings))).data?.security.auth.selectedType;
  if (type === undefined || type === 'gemini-api-key' || type === 'gateway') return;
  throw new SkerryError(
    'BAD_REQUEST',
    `Gemini CLI is signed in with ${type}, so it would ignore the endpoint. Choose "Gemini API key" with /auth in gemini.`,
  );
}

export const gemini: Provider = {
  ...known('gemini', 'npm install -g @google/gemini-cli'),
  apiProtocols: ['gemini'],
  lastingFlags: { '--include-directories': 1, '--extensions': Infinity, '--policy': Infinity, '--skip-trust': 0 },
  plan(launch) {
    const { profile, model, api } = launch;
    if (api) requireKeySignIn(launch);
    const args = ['--acp', `--approval-mode=${profile === 'plan' ? 'plan' : 'default'}`, ...option('--model', model)];
    const plan = planAcp(BUILT_IN_PROVIDERS.gemini, { ...launch, model: undefined, api: undefined }, args);
    const home = lasting(launch, 'GEMINI_CLI_HOME');
    const endpoint = api && { GOOGLE_GEMINI_BASE_URL: api.baseUrl, GEMINI_API_KEY: api.key };
    return { ...plan, env: { ...plan.env, ...home, ...endpoint }, memo: home };
  },
};
