import { messageOf, SkerryError } from '../../contract/errors.ts';
import { Unanswered, type LivePage } from './live-page.ts';

const NAVIGATE_MS = 20_000;

/** Resolves once the server has answered, or has been given long enough. */
export async function go({ page, answer }: LivePage, where: string, signal?: AbortSignal) {
  const options = { waitUntil: 'commit', timeout: 0 } as const;
  const history = {
    back: () => page.goBack(options),
    forward: () => page.goForward(options),
    reload: () => page.reload(options),
  };
  try {
    await answer(
      Object.hasOwn(history, where) ? history[where as keyof typeof history]() : page.goto(where, options),
      NAVIGATE_MS,
      signal,
    );
  } catch (error) {
    const cause = /net::\w+/.exec(messageOf(error))?.[0];
    if (error instanceof SkerryError && !(error instanceof Unanswered)) throw error;
    // A download, or a page that sends the browser on, aborts its own navigation.
    if (cause && cause !== 'net::ERR_ABORTED')
      throw new SkerryError(
        'UNAVAILABLE',
        `${where.slice(0, 200)} did not load (${cause}). Check the address, and that its server runs.`,
      );
  }
}
