/** The one way to show a terminal. Nothing outside this folder knows how it is drawn. */
import '@xterm/xterm/css/xterm.css';
import './terminal.css';
import { createContext, use, useEffect, useImperativeHandle, useRef, useState, type ReactNode, type Ref } from 'react';
import { connectStreams } from '../../../client/streams.ts';
import { useSession } from '../../session/session.ts';
import { openEmulator, type Streams } from './emulator.ts';
import { loadFont } from './theme.ts';

const StreamsContext = createContext<Streams | undefined>(undefined);

/** Holds the one socket that the terminals inside it share, and shows them once they can be drawn. */
export function TerminalHost({ children }: { children: ReactNode }) {
  const { transport } = useSession();
  const [streams, setStreams] = useState<Streams>();

  useEffect(() => {
    const opened = connectStreams(transport);
    void loadFont().then(() => setStreams(opened));
    return () => opened.close();
  }, [transport]);

  return streams && <StreamsContext value={streams}>{children}</StreamsContext>;
}

export type TerminalHandle = {
  focus(): void;
  /** Gives the program the size that there is room for here. Merely viewing never does. */
  claim(): void;
};

/** It fills its place in a column. Its room is `--room-height`, whatever else takes a part of that column. */
export function TerminalView({ id, ref }: { id: string; ref: Ref<TerminalHandle> }) {
  const { toasts } = useSession();
  const streams = use(StreamsContext);
  const room = useRef<HTMLDivElement>(null);
  const opening = useRef<HTMLDivElement>(null);
  const emulator = useRef<TerminalHandle>(undefined);

  useEffect(() => {
    if (!streams || !room.current || !opening.current) return undefined;
    const opened = openEmulator({
      id,
      streams,
      room: room.current,
      opening: opening.current,
      onFailure: (description) => toasts.add({ id, description }),
    });
    emulator.current = opened;
    return () => opened.close();
  }, [id, streams, toasts]);

  useImperativeHandle(
    ref,
    () => ({ focus: () => emulator.current?.focus(), claim: () => emulator.current?.claim() }),
    [],
  );

  return (
    <div className="terminal-view" onPointerUp={() => emulator.current?.focus()}>
      <div ref={opening} className="terminal-opening">
        <div ref={room} className="terminal-room" />
      </div>
    </div>
  );
}
