import type { AsyncEntry } from '@napi-rs/keyring';
import { messageOf, SkerryError } from '../contract/errors.ts';
import type { Home } from './home.ts';

/** One home's secrets of one kind, in the system's keyring. There is no other place for them. */
export function keyringOf(home: Home, kind: string) {
  async function withEntry<Result>(name: string, work: (entry: AsyncEntry) => Promise<Result>) {
    try {
      const keyring = await import('@napi-rs/keyring');
      // Left to itself, the library would fall back to a store that is lost at the next reboot.
      return await work(
        new keyring.AsyncEntry(`Skerry (${home.root})`, `${kind} ${name}`, { linux: { store: 'secret-service' } }),
      );
    } catch (error) {
      throw new SkerryError(
        'UNAVAILABLE',
        `The system's keyring cannot be used (${messageOf(error)}), and Skerry keeps keys nowhere else. Unlock it; on Linux, run a Secret Service such as gnome-keyring.`,
      );
    }
  }

  return {
    set: (name: string, secret: string) => withEntry(name, (entry) => entry.setPassword(secret)),
    get: (name: string) => withEntry(name, (entry) => entry.getPassword()),
    delete: (name: string) => withEntry(name, (entry) => entry.deleteCredential()),
  };
}
