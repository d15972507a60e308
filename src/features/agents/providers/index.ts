import { SkerryError } from '../../../contract/errors.ts';
import type { OwnCli } from '../../../contract/provider.ts';
import type { Provider } from '../provider.ts';
import { gemini, grok, hermes, kimi } from './acp/agents.ts';
import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { opencode } from './opencode/index.ts';
import { ownProvider } from './own.ts';
import { pi } from './pi/index.ts';
import { qwen } from './qwen/index.ts';

const BUILT_IN = [claude, codex, opencode, gemini, qwen, pi, kimi, hermes, grok];

export function createProviders(ownClis: () => Record<string, OwnCli>) {
  const all = (): Provider[] => [...BUILT_IN, ...Object.entries(ownClis()).map(([id, cli]) => ownProvider(id, cli))];
  const find = (id: string) => all().find((each) => each.id === id);

  function get(id: string) {
    const provider = find(id);
    if (provider) return provider;
    const known = all().map((each) => each.id);
    throw new SkerryError('NOT_FOUND', `There is no provider ${id}. Choose one of: ${known.join(', ')}.`);
  }

  return { all, find, get };
}

export type Providers = ReturnType<typeof createProviders>;
