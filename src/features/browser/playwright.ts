/**
 * Playwright on one wire. It is shown a browser that has only this tab, so a hung tab holds no other up, and a tab of
 * the person's looks like one of ours. It attaches frames, navigates, knows keys, and handles dialogs and files.
 */
import type { ConnectOverCDPTransport } from 'playwright-core';
import type { CdpMessage } from '../../contract/browser-connector.ts';
import type { Wire } from './wire.ts';

/** What Playwright calls the tab's own session. */
const TAB = 'tab';

/** It would keep some 18 kB for each of a tab's last 10,000 requests, and more for its console, so it hears of neither. */
const WITHHELD = /^(?:Network\.|Log\.|Runtime\.(?:consoleAPICalled|exceptionThrown)$)/;

/** No body is ever read, so the page need not keep any, nor send us what it uploads. Zero would mean no limit. */
const WITHOUT_BODIES = { maxTotalBufferSize: 1, maxResourceBufferSize: 1, maxPostDataSize: 1 };

/** Importing it takes half a second and 60 MB. */
export const loadPlaywright = () => import('playwright-core');

export async function pageOn(wire: Wire, artifactsDir: string, timeout: number) {
  const targetInfo = {
    targetId: wire.targetId,
    type: 'page',
    url: '',
    title: '',
    attached: true,
    browserContextId: TAB,
  };
  // Playwright expects a task for each message, as from a socket.
  const give = (message: CdpMessage) => void setImmediate(() => transport.onmessage?.(message));

  function answerAsBrowser({ id, method }: CdpMessage) {
    if (method === 'Target.setAutoAttach')
      give({ method: 'Target.attachedToTarget', params: { sessionId: TAB, targetInfo, waitingForDebugger: true } });
    const userAgent = process.platform === 'darwin' ? 'Headless Macintosh' : 'Headless';
    give({ id, result: { product: 'Chrome/999', revision: '', userAgent, targetInfo } });
  }

  const transport: ConnectOverCDPTransport = {
    send({ id, sessionId, ...command }: CdpMessage) {
      if (sessionId === undefined) return answerAsBrowser({ id, ...command });
      const params = command.method === 'Network.enable' ? WITHOUT_BODIES : command.params;
      wire.post({ ...command, params, sessionId: sessionId === TAB ? undefined : sessionId }, (reply) =>
        give({ ...reply, id, sessionId }),
      );
    },
    close: () => void setImmediate(() => transport.onclose?.()),
  };
  const { chromium } = await loadPlaywright();
  wire.onEvent((event) => {
    if (!WITHHELD.test(event.method ?? '')) give({ ...event, sessionId: event.sessionId ?? TAB });
  });
  wire.onEnd(() => transport.close());

  // Playwright would wait out its time for a tab that has closed, as a popup that only downloads does.
  const ended = new Promise<undefined>((resolve) =>
    wire.ending() ? resolve(undefined) : wire.onEnd(() => resolve(undefined)),
  );
  const browser = await Promise.race([
    ended,
    chromium.connectOverCDP(transport, { noDefaults: true, artifactsDir, timeout }),
  ]);
  const page = browser?.contexts()[0]?.pages()[0];
  if (!page) throw new Error('it closed at once');
  return page;
}
