/** Endpoints: model APIs that an agent can be launched against. Their keys live only in the system's keyring. */
import type { Endpoint } from '../../contract/endpoint.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { keyringOf } from '../../platform/keyring.ts';

export function startEndpoints({ db, home }: Kernel) {
  const keyring = keyringOf(home, 'endpoint');
  const find = (name: string) => db.get<Endpoint>('SELECT * FROM endpoints WHERE name = ?', name);

  function get(name: string) {
    const endpoint = find(name);
    if (!endpoint)
      throw new SkerryError('NOT_FOUND', `There is no endpoint ${name}. \`skerry endpoint list\` shows them.`);
    return endpoint;
  }

  const handlers: Handlers<'endpoint'> = {
    async 'endpoint.save'({ key, ...endpoint }) {
      // Otherwise a stored key could be read by pointing its endpoint at another server.
      if (key === undefined && find(endpoint.name)?.baseUrl !== endpoint.baseUrl) {
        throw new SkerryError(
          'BAD_REQUEST',
          'A new endpoint, or a new URL, needs its key. Give one; any text will do for a server that takes none.',
        );
      }
      if (key !== undefined) await keyring.set(endpoint.name, key);
      db.put('endpoints', endpoint);
    },
    'endpoint.list': () => ({ endpoints: db.all<Endpoint>('SELECT * FROM endpoints ORDER BY name') }),
    async 'endpoint.remove'({ name }) {
      await keyring.delete(get(name).name);
      db.run('DELETE FROM endpoints WHERE name = ?', name);
    },
  };

  async function withKey(name: string) {
    const endpoint = get(name);
    const key = await keyring.get(name);
    if (!key)
      throw new SkerryError(
        'NOT_FOUND',
        `The keyring has no key for the endpoint ${name}. Save it again with its key.`,
      );
    return { ...endpoint, key };
  }

  return { handlers, withKey };
}

export type Endpoints = ReturnType<typeof startEndpoints>;
