import type { WebSocket } from 'ws';
import { failureOf } from '../contract/errors.ts';
import { packBytes, unpackBytes } from '../contract/stream-bytes.ts';
import { ViewerFrame, type StreamFrame } from '../contract/stream-frames.ts';
import type { Sink, Viewer, Watch } from '../kernel/streams.ts';
import { onFrames } from './frames.ts';

/** All the terminals that one view watches, each on a channel. */
export function serveStream(socket: WebSocket, watch: Watch) {
  /** Frames wait on the promise, in order, so that nothing typed while a screen is being restored is lost. */
  const channels = new Map<number, Promise<Viewer | undefined>>();
  const send = (frame: StreamFrame) => socket.send(JSON.stringify(frame));
  const report = (channel: number) => (error: unknown) =>
    void send({ type: 'failure', channel, failure: failureOf(error) });

  function withViewer(channel: number, use: (viewer: Viewer) => unknown) {
    channels
      .get(channel)
      ?.then((viewer) => viewer && use(viewer))
      .catch(report(channel));
  }

  function leave(channel: number) {
    withViewer(channel, (viewer) => viewer.close());
    channels.delete(channel);
  }

  const sinkOf = (channel: number): Sink => ({
    reset: (size) => send({ type: 'reset', channel, size }),
    resize: (size) => send({ type: 'resize', channel, size }),
    exit: (exitCode) => send({ type: 'exit', channel, exitCode }),
    output: (bytes) => socket.send(packBytes(channel, bytes)),
  });

  function onFrame(frame: ViewerFrame) {
    const { channel } = frame;
    switch (frame.type) {
      case 'watch':
        leave(channel);
        return void channels.set(channel, watch(frame.id, sinkOf(channel)).catch(report(channel)));
      case 'leave':
        return leave(channel);
      case 'ack':
        return withViewer(channel, (viewer) => viewer.acknowledge(frame.bytes));
      case 'fit':
        return withViewer(channel, (viewer) => viewer.fit(frame.size, frame.claim));
    }
  }

  onFrames(socket, ViewerFrame, onFrame, (frame) => {
    const { channel, bytes } = unpackBytes(frame);
    withViewer(channel, (viewer) => viewer.type(Buffer.from(bytes)));
  });
  socket.on('close', () => [...channels.keys()].forEach(leave));
}
