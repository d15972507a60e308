import pLimit from 'p-limit';
import type { WebSocket } from 'ws';
import { failureOf } from '../contract/errors.ts';
import { CLOSE_FAILED } from '../contract/routes.ts';
import type { Backend } from './backend.ts';

/** One viewer of one tab or desktop. What the frames mean is between that feature and its card. */
export function serveScreen(socket: WebSocket, id: string, screens: Backend['screens']) {
  const opening = screens.open(id, { send: (frame, sent) => socket.send(frame, sent), close: () => socket.close() });
  const inTurn = pLimit(1);
  function fail(error: unknown) {
    socket.removeAllListeners('message');
    inTurn.clearQueue();
    socket.close(CLOSE_FAILED, failureOf(error).code);
  }

  async function receive(frame: string | Buffer) {
    try {
      await (await opening).receive(frame);
    } catch (error) {
      fail(error);
    }
  }

  opening.catch(fail);
  socket.on('message', (data: Buffer, isBinary) => void inTurn(receive, isBinary ? data : data.toString()));
  socket.on('close', () => void opening.then((watcher) => watcher.close(), fail));
}
