import type { WebSocket } from 'ws';
import { failureOf } from '../contract/errors.ts';
import type { PreviewChange } from '../contract/preview.ts';
import { packBytes, unpackBytes } from '../contract/stream-bytes.ts';
import { ViewerFrame, type StreamFrame } from '../contract/stream-frames.ts';
import type { Previewer, Sink, Viewer, Watch } from '../kernel/streams.ts';
import { onFrames } from './frames.ts';

/** A frame of the other kind of channel is passed over. */
type Channel = Partial<Viewer & Previewer>;

/** All the terminals that one view watches, each on a channel. */
export function serveStream(socket: WebSocket, watch: Watch) {
  /** Frames wait on the promise, in order, so that nothing typed while a screen is being restored is lost. */
  const channels = new Map<number, Promise<Channel | undefined>>();
  const changes: [number, PreviewChange][] = [];
  const send = (frame: StreamFrame) => socket.send(JSON.stringify(frame));
  const report =
    (channel: number) =>
    (error: unknown): undefined => {
      send({ type: 'failure', channel, failure: failureOf(error) });
    };

  function on(channel: number, use: (opened: Channel) => unknown) {
    channels
      .get(channel)
      ?.then((opened) => opened && use(opened))
      .catch(report(channel));
  }

  function leave(channel: number) {
    on(channel, (opened) => opened.close?.());
    channels.delete(channel);
  }

  function open(channel: number, opening: Promise<Channel>) {
    leave(channel);
    channels.set(channel, opening.catch(report(channel)));
  }

  const sinkOf = (channel: number): Sink => ({
    reset: (size, scrollback) => send({ type: 'reset', channel, size, ...scrollback }),
    resize: (size) => send({ type: 'resize', channel, size }),
    exit: (exitCode) => send({ type: 'exit', channel, exitCode }),
    output: (bytes) => socket.send(packBytes(channel, bytes)),
  });

  const gather = (channel: number) => (change: PreviewChange) => {
    if (changes.push([channel, change]) === 1) setImmediate(() => send({ type: 'rows', changes: changes.splice(0) }));
  };

  function onFrame(frame: ViewerFrame) {
    switch (frame.type) {
      case 'watch':
        return open(frame.channel, watch.output(frame.id, sinkOf(frame.channel), frame.depth));
      case 'preview':
        return open(frame.channel, watch.preview(frame.id, frame.hz, gather(frame.channel)));
      case 'leave':
        return leave(frame.channel);
      case 'ack':
        return on(frame.channel, (viewer) => viewer.acknowledge?.(frame.bytes));
      case 'seen':
        return frame.channels.forEach((channel) => on(channel, (previewer) => previewer.seen?.()));
      case 'deepen':
        return on(frame.channel, (viewer) => viewer.deepen?.(frame.depth));
      case 'fit':
        return on(frame.channel, (viewer) => viewer.fit?.(frame.size, frame.claim));
      case 'scheme':
        return watch.setScheme(frame.scheme);
    }
  }

  onFrames(socket, ViewerFrame, onFrame, (frame) => {
    const { channel, bytes } = unpackBytes(frame);
    on(channel, (viewer) => viewer.type?.(Buffer.from(bytes)));
  });
  socket.on('close', () => [...channels.keys()].forEach(leave));
}
