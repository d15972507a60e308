/** Watching terminals over the stream socket. After a reconnection, each watcher gets a `reset` and the present state. */
import type { Failure } from '../contract/errors.ts';
import { MAX_DEPTH_ROWS } from '../contract/limits.ts';
import type { Scheme } from '../contract/palettes.ts';
import { applyChange, type Preview, type PreviewChange } from '../contract/preview.ts';
import { routes } from '../contract/routes.ts';
import { packBytes, unpackBytes } from '../contract/stream-bytes.ts';
import type { Scrollback, StreamFrame, ViewerFrame } from '../contract/stream-frames.ts';
import type { Size } from '../contract/terminal.ts';
import { reconnectingSocket, type Reach, type Transport } from './reconnecting-socket.ts';

/** Keys typed during a restart of the daemon are kept this long. Any later, they would come as a surprise. */
const TYPEAHEAD_MS = 3000;

export type Watcher = {
  /** The next `output` is a whole snapshot, for a blank terminal of this size. */
  reset(size: Size, scrollback: Scrollback): void;
  /** Call `shown` once the bytes are handled: a watcher that falls behind is sent a snapshot in place of the rest. */
  output(bytes: Uint8Array, shown: () => void): void;
  resize(size: Size): void;
  exit?(exitCode?: number): void;
  failure?(failure: Failure): void;
};

type Channel = Partial<Watcher> & {
  opening: ViewerFrame;
  fit?: Extract<ViewerFrame, { type: 'fit' }>;
  rows?(change: PreviewChange): void;
};

export function connectStreams(transport: Transport, onReach?: (reach: Reach) => void) {
  const channels = new Map<number, Channel>();
  let typeahead: { at: number; frame: Uint8Array<ArrayBuffer> }[] = [];
  let scheme: Scheme | undefined;
  let lastChannel = 0;
  let connections = 0;

  const send = (frame: ViewerFrame) => socket.send(JSON.stringify(frame));

  function onOutput(frame: Uint8Array) {
    const { channel, bytes } = unpackBytes(frame);
    const connection = connections;
    const shown = () => connection === connections && send({ type: 'ack', channel, bytes: bytes.length });
    channels.get(channel)?.output?.(bytes, shown);
  }

  function onFrame(frame: StreamFrame) {
    switch (frame.type) {
      case 'reset':
        return channels.get(frame.channel)?.reset?.(frame.size, { depth: frame.depth, more: frame.more });
      case 'resize':
        return channels.get(frame.channel)?.resize?.(frame.size);
      case 'exit':
        return channels.get(frame.channel)?.exit?.(frame.exitCode);
      case 'failure':
        return channels.get(frame.channel)?.failure?.(frame.failure);
      case 'rows':
        for (const [channel, change] of frame.changes) channels.get(channel)?.rows?.(change);
        return void send({ type: 'seen', channels: frame.changes.map(([channel]) => channel) });
    }
  }

  function resume() {
    connections++;
    if (scheme) send({ type: 'scheme', scheme });
    for (const { opening, fit } of channels.values()) {
      send(opening);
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

  /** Returns the function that leaves. */
  function open(channel: number, entry: Channel) {
    channels.set(channel, entry);
    send(entry.opening);
    return () => {
      channels.delete(channel);
      send({ type: 'leave', channel });
    };
  }

  /** Without a `depth`, the first snapshot has the few hundred rows of scrollback that the daemon has in memory. */
  function watch(id: string, watcher: Watcher, depth?: number) {
    const channel = ++lastChannel;
    const opening = { type: 'watch' as const, channel, id, depth };
    const entry: Channel = { ...watcher, opening };
    return {
      leave: open(channel, entry),
      type(input: string | Uint8Array) {
        const frame = packBytes(channel, typeof input === 'string' ? new TextEncoder().encode(input) : input);
        if (socket.send(frame)) return;
        // All or nothing: the end of a line, without its beginning, could be another command.
        typeahead.push({ at: typeahead[0]?.at ?? Date.now(), frame });
      },
      /** The size this viewer has room for. It applies when the viewer types, or at once with `claim`. */
      fit(size: Size, claim = false) {
        entry.fit = { type: 'fit', channel, size, claim };
        if (send(entry.fit)) entry.fit.claim = false;
      },
      /** Brings a `reset` whose snapshot has this many rows of scrollback, or all that there are. */
      deepen(rows: number) {
        opening.depth = Math.min(rows, MAX_DEPTH_ROWS);
        send({ type: 'deepen', channel, depth: opening.depth });
      },
    };
  }

  /** Calls back at most `hz` times a second, with the whole screen and the rows that changed. It never sets the size. */
  function preview(id: string, hz: number, onPreview: (preview: Preview, changed: number[]) => void) {
    const channel = ++lastChannel;
    let shown: Preview | undefined;
    function rows(change: PreviewChange) {
      shown = applyChange(shown, change);
      const changed = change.changed.map(([y]) => y);
      onPreview(shown, changed);
    }
    return { leave: open(channel, { opening: { type: 'preview', channel, id, hz }, rows }) };
  }

  return {
    watch,
    preview,
    /** Says which theme this view shows, for programs that choose theirs by asking. */
    setScheme(shown: Scheme) {
      scheme = shown;
      send({ type: 'scheme', scheme });
    },
    close: () => socket.close(),
  };
}
