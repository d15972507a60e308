/** Watching terminals over the stream socket. After a reconnection, each watcher gets a `reset` and the present state. */
import type { Failure } from '../contract/errors.ts';
import { routes } from '../contract/routes.ts';
import { packBytes, unpackBytes } from '../contract/stream-bytes.ts';
import type { StreamFrame, ViewerFrame } from '../contract/stream-frames.ts';
import type { Size } from '../contract/terminal.ts';
import { reconnectingSocket, type Reach, type Transport } from './reconnecting-socket.ts';

/** Keys typed during a restart of the daemon are kept this long. Any later, they would come as a surprise. */
const TYPEAHEAD_MS = 3000;

export type Watcher = {
  reset(size: Size): void;
  /** Call `shown` once the bytes are handled: a watcher that falls behind is sent a snapshot in place of the rest. */
  output(bytes: Uint8Array, shown: () => void): void;
  resize(size: Size): void;
  exit?(exitCode?: number): void;
  failure?(failure: Failure): void;
};

export function connectStreams(transport: Transport, onReach?: (reach: Reach) => void) {
  const channels = new Map<number, { id: string; watcher: Watcher; fit?: Extract<ViewerFrame, { type: 'fit' }> }>();
  let typeahead: { at: number; frame: Uint8Array<ArrayBuffer> }[] = [];
  let lastChannel = 0;
  let connections = 0;

  const send = (frame: ViewerFrame) => socket.send(JSON.stringify(frame));

  function onOutput(frame: Uint8Array) {
    const { channel, bytes } = unpackBytes(frame);
    const connection = connections;
    channels
      .get(channel)
      ?.watcher.output(bytes, () => connection === connections && send({ type: 'ack', channel, bytes: bytes.length }));
  }

  function onFrame(frame: StreamFrame) {
    const watcher = channels.get(frame.channel)?.watcher;
    switch (frame.type) {
      case 'reset':
      case 'resize':
        return watcher?.[frame.type](frame.size);
      case 'exit':
        return watcher?.exit?.(frame.exitCode);
      case 'failure':
        return watcher?.failure?.(frame.failure);
    }
  }

  function resume() {
    connections++;
    for (const [channel, { id, fit }] of channels) {
      send({ type: 'watch', channel, id });
      if (fit && send(fit)) fit.claim = false;
    }
    for (const { at, frame } of typeahead) if (Date.now() - at < TYPEAHEAD_MS) socket.send(frame);
    typeahead = [];
  }

  const socket = reconnectingSocket(transport, routes.stream, {
    onMessage: (data) => (typeof data === 'string' ? onFrame(JSON.parse(data) as StreamFrame) : onOutput(data)),
    onReach(reach) {
      if (reach === 'online') resume();
      onReach?.(reach);
    },
  });

  function watch(id: string, watcher: Watcher) {
    const channel = ++lastChannel;
    channels.set(channel, { id, watcher });
    send({ type: 'watch', channel, id });
    return {
      type(input: string | Uint8Array) {
        const frame = packBytes(channel, typeof input === 'string' ? new TextEncoder().encode(input) : input);
        if (socket.send(frame)) return;
        // All or nothing: the end of a line, without its beginning, could be another command.
        typeahead.push({ at: typeahead[0]?.at ?? Date.now(), frame });
      },
      /** The size this viewer has room for. It applies when the viewer types, or at once with `claim`. */
      fit(size: Size, claim = false) {
        const fit = { type: 'fit' as const, channel, size, claim };
        if (channels.has(channel)) channels.set(channel, { id, watcher, fit });
        if (send(fit)) fit.claim = false;
      },
      leave() {
        channels.delete(channel);
        send({ type: 'leave', channel });
      },
    };
  }

  return { watch, close: () => socket.close() };
}
