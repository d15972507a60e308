import { SkerryError } from '../../../contract/errors.ts';
import type { Provider } from '../provider.ts';
import { claude } from './claude/index.ts';

export const providers: Provider[] = [claude];

export function providerOf(id: string) {
  const provider = providers.find((each) => each.id === id);
  if (!provider)
    throw new SkerryError(
      'NOT_FOUND',
      `There is no provider ${id}. Choose one of: ${providers.map((each) => each.id).join(', ')}.`,
    );
  return provider;
}
