/** A tab's pictures, drawn on a canvas. The socket is open only while the canvas can be seen. */
import { reconnectingSocket, type Transport } from '../../../client/reconnecting-socket.ts';
import type { FromCard, ToCard } from '../../../contract/browser-screen.ts';
import { routes } from '../../../contract/routes.ts';

/** Nothing announces that the canvas was zoomed, or that a summary now covers the card. */
const CHECK_MS = 250;

/** The cast is restarted only when its width has changed by about this much. */
const WIDTH_STEP = 64;

export function openFeed(
  transport: Transport,
  id: string,
  canvas: HTMLCanvasElement,
  onNews: (news: ToCard | 'picture') => void,
) {
  const context = canvas.getContext('bitmaprenderer');
  let socket: ReturnType<typeof reconnectingSocket> | undefined;
  let width = 0;
  let isDecoding = false;
  let next: Uint8Array | undefined;
  let timer: ReturnType<typeof setInterval> | undefined;

  const send = (frame: FromCard) => void socket?.send(JSON.stringify(frame));

  /** Pictures that come faster than they are decoded are skipped. */
  async function draw(bytes: Uint8Array) {
    next = bytes;
    if (isDecoding) return;
    isDecoding = true;
    while (next) {
      const jpeg = next;
      next = undefined;
      const picture = await createImageBitmap(new Blob([jpeg as BlobPart])).catch(() => null);
      if (picture) context?.transferFromImageBitmap(picture);
    }
    isDecoding = false;
    onNews('picture');
  }

  function check() {
    const isSeen = timer !== undefined && !document.hidden && !canvas.closest('[data-far]');
    const wanted = isSeen
      ? Math.ceil((canvas.getBoundingClientRect().width * devicePixelRatio) / WIDTH_STEP) * WIDTH_STEP
      : 0;
    if (wanted === width) return;
    width = wanted;
    if (width === 0) {
      socket?.close();
      socket = undefined;
      return;
    }
    socket ??= reconnectingSocket(transport, routes.screen(id), {
      onMessage: (data) => (typeof data === 'string' ? onNews(JSON.parse(data) as ToCard) : void draw(data)),
      onReach: (reach) => reach === 'online' && send({ width }),
    });
    send({ width });
  }

  function setInSight(isInSight: boolean) {
    clearInterval(timer);
    timer = isInSight ? setInterval(check, CHECK_MS) : undefined;
    check();
  }
  const observer = new IntersectionObserver((entries) => setInSight(entries.at(-1)?.isIntersecting ?? false));
  observer.observe(canvas);

  return {
    send,
    close() {
      observer.disconnect();
      setInSight(false);
    },
  };
}
