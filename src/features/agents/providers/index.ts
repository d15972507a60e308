import { SkerryError } from '../../../contract/errors.ts';
import type { Provider } from '../provider.ts';
import { claude } from './claude/index.ts';

export function createProviders() {
  const all = (): Provider[] => [claude];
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
