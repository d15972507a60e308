/** A desktop's live picture, drawn by noVNC. It connects again by itself, and knows when it is stale. */
import type { Transport } from '../../../client/reconnecting-socket.ts';
import { STALE_MS, type FromCard, type PersonInput, type ToCard } from '../../../contract/desktop-wire.ts';
import { routes } from '../../../contract/routes.ts';

const RETRY_MS = 500;

type Listener = { onFresh(isFresh: boolean): void; onEmpty(isEmpty: boolean): void; onRefused(reason: string): void };

export function showPicture(transport: Transport, id: string, holder: HTMLElement, listener: Listener) {
  let socket: WebSocket | undefined;
  let beat: number | undefined;
  let isClosed = false;
  let staleTimer: ReturnType<typeof setTimeout> | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;

  function setBeat(next?: number) {
    beat = next;
    clearTimeout(staleTimer);
    if (next !== undefined) staleTimer = setTimeout(setBeat, STALE_MS);
    listener.onFresh(next !== undefined);
  }

  async function connect() {
    const { default: Viewer } = await import('@novnc/novnc');
    if (isClosed) return;
    const frame = holder.appendChild(document.createElement('div'));
    let hasPicture = false;
    socket = transport.open(routes.screen(id)) as WebSocket;
    // Added before noVNC's own listener, which must get only the bytes.
    socket.addEventListener('message', (event: MessageEvent<unknown>) => {
      if (typeof event.data !== 'string') return;
      event.stopImmediatePropagation();
      const news = JSON.parse(event.data) as ToCard;
      if ('refused' in news) listener.onRefused(news.refused);
      else if (hasPicture) {
        setBeat(news.beat);
        listener.onEmpty(news.isEmpty);
      }
    });
    const viewer = Object.assign(new Viewer(frame, socket), { viewOnly: true, background: 'none' });
    const canvas = frame.querySelector('canvas');
    viewer.addEventListener('connect', () => {
      hasPicture = true;
      holder.replaceChildren(frame);
    });
    viewer.addEventListener('disconnect', () => {
      // noVNC takes its canvas away, and the last picture says more than none.
      if (hasPicture && canvas && !isClosed) frame.append(canvas);
      else frame.remove();
      if (isClosed) return;
      setBeat();
      retry = setTimeout(() => void connect(), RETRY_MS);
    });
  }

  void connect();
  return {
    /** Nothing is sent on a stale picture. The daemon would refuse it. */
    send(lease: number, input: PersonInput) {
      if (beat !== undefined) socket?.send(JSON.stringify({ lease, beat, input } satisfies FromCard));
    },
    close() {
      isClosed = true;
      clearTimeout(retry);
      clearTimeout(staleTimer);
      socket?.close();
    },
  };
}
