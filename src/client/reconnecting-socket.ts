import { CLOSE_REVOKED } from '../contract/routes.ts';

/** The part of a WebSocket that a browser's and the `ws` package's have in common. */
export type SocketLike = {
  binaryType: string;
  send(data: string | Uint8Array<ArrayBuffer>): void;
  close(): void;
  addEventListener(type: 'open' | 'error', listener: () => void): void;
  addEventListener(type: 'close', listener: (event: { code: number }) => void): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
};

/** How a client reaches the daemon. */
export type Transport = {
  open(route: string): SocketLike;
  /** Asked after a failed attempt, because a browser does not say why an upgrade failed. */
  isRefused(): Promise<boolean>;
};

/** `refused` is final: the credential is no good. */
export type Reach = 'connecting' | 'online' | 'offline' | 'refused';

/** The keeper holds the port through a restart, so the first attempt can be immediate. */
const RETRY_DELAYS_MS = [0, 100, 250, 500, 1000];
const LONGEST_DELAY_MS = 2000;

export function reconnectingSocket(
  transport: Transport,
  route: string,
  listener: { onMessage(data: string | Uint8Array): void; onReach(reach: Reach): void },
) {
  let socket: SocketLike;
  let online = false;
  let closed = false;
  let attempts = 0;
  let retry: ReturnType<typeof setTimeout> | undefined;

  async function onClose(code: number) {
    const wasOnline = online;
    online = false;
    const refused = !closed && (code === CLOSE_REVOKED || (!wasOnline && (await transport.isRefused())));
    if (closed) return;
    if (!refused) retry = setTimeout(connect, RETRY_DELAYS_MS[attempts++] ?? LONGEST_DELAY_MS);
    listener.onReach(refused ? 'refused' : 'offline');
  }

  function connect() {
    socket = transport.open(route);
    socket.binaryType = 'arraybuffer';
    socket.addEventListener('open', () => {
      online = true;
      listener.onReach('online');
    });
    socket.addEventListener('message', ({ data }) => {
      attempts = 0;
      listener.onMessage(typeof data === 'string' ? data : new Uint8Array(data as ArrayBuffer));
    });
    // Every error is followed by a close.
    socket.addEventListener('error', () => undefined);
    socket.addEventListener('close', ({ code }) => void onClose(code));
  }

  connect();
  return {
    /** False if it could not be sent now. Nothing is kept for later. */
    send(data: string | Uint8Array<ArrayBuffer>) {
      if (online) socket.send(data);
      return online;
    },
    close() {
      closed = true;
      clearTimeout(retry);
      socket.close();
    },
  };
}
