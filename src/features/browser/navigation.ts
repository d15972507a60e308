import { messageOf, SkerryError } from '../../contract/errors.ts';
import { Unanswered, type LivePage } from './live-page.ts';
import type { Wire } from './wire.ts';

const NAVIGATE_MS = 20_000;

/** Rejects if the tab's next document does not load, which Playwright cannot hear. */
function watchForFailure(wire: Wire) {
  let request: string | undefined;
  const stops = [
    wire.on('Network.requestWillBeSent', ({ requestId, type, frameId }) => {
      if (type === 'Document' && frameId === wire.targetId) request ??= requestId;
    }),
  ];
  const failure = new Promise<never>((_, reject) =>
    stops.push(
      wire.on(
        'Network.loadingFailed',
        ({ requestId, errorText }) => requestId === request && reject(new Error(errorText)),
      ),
    ),
  );
  return { failure, stop: () => stops.forEach((stop) => stop()) };
}

/** Resolves once the server has answered, or has been given long enough. */
export async function go({ wire, page, answer }: LivePage, where: string, signal?: AbortSignal) {
  const options = { waitUntil: 'commit', timeout: 0 } as const;
  const history = {
    back: () => page.goBack(options),
    forward: () => page.goForward(options),
    reload: () => page.reload(options),
  };
  const { failure, stop } = watchForFailure(wire);
  try {
    const going = Object.hasOwn(history, where) ? history[where as keyof typeof history]() : page.goto(where, options);
    await answer(Promise.race([going, failure]), NAVIGATE_MS, signal);
  } catch (error) {
    const cause = /net::\w+/.exec(messageOf(error))?.[0];
    if (error instanceof SkerryError && !(error instanceof Unanswered)) throw error;
    // A download, or a page that sends the browser on, aborts its own navigation.
    if (cause && cause !== 'net::ERR_ABORTED')
      throw new SkerryError(
        'UNAVAILABLE',
        `${where.slice(0, 200)} did not load (${cause}). Check the address, and that its server runs.`,
      );
  } finally {
    stop();
  }
}
