/** The one way to show a terminal. Nothing outside this folder knows how it is drawn. */
import '@xterm/xterm/css/xterm.css';
import './terminal.css';
import {
  createContext,
  use,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
  type ReactNode,
  type Ref,
} from 'react';
import { useStore } from 'zustand';
import { useSession, useWorkspace } from '../../session/session.ts';
import { FindBar } from './find-bar.tsx';
import { createStage, type Stage } from './stage.ts';
import { openSurface, type Parts, type Surface } from './surface.ts';
import { loadFonts } from './theme.ts';

const StageContext = createContext<Stage | undefined>(undefined);

/** `onMove` subscribes to the ends of the moves of whatever the terminals lie on. */
type HostProps = { onMove?: (listener: () => void) => () => void; children: ReactNode };

/** Holds what the terminals inside it share, and shows them once they can be drawn. */
export function TerminalHost({ onMove, children }: HostProps) {
  const session = useSession();
  const font = useWorkspace(({ settings: { fontFamily, fontSize } }) => ({ fontFamily, fontSize }));
  const [stage, setStage] = useState<Stage>();

  useEffect(() => {
    let isCurrent = true;
    void loadFonts(font).then(() => isCurrent && (stage ? stage.restyle(font) : setStage(createStage(session, font))));
    return () => void (isCurrent = false);
  }, [session, stage, font]);
  useEffect(() => stage?.close, [stage]);
  useEffect(() => stage && onMove?.(stage.settle), [stage, onMove]);

  return stage && <StageContext value={stage}>{children}</StageContext>;
}

export type TerminalHandle = {
  focus(): void;
  /** Gives the program the size that there is room for here. Merely viewing never does. */
  claim(): void;
  find?(query?: string): void;
};

function Notices({ surface }: { surface: Surface }) {
  const { link, finding } = useStore(surface.notices);
  return (
    <>
      {finding && <FindBar key={finding.query} finding={finding} />}
      {link && (
        <div className="terminal-link panel" role="tooltip">
          <span className="truncate">{link.target}</span>
          <span className="dim">{link.key}+click to open</span>
        </div>
      )}
    </>
  );
}

/** It fills its place in a column. Its room is `--room-height`, whatever else takes a part of that column. */
export function TerminalView({ id, ref }: { id: string; ref: Ref<TerminalHandle> }) {
  const stage = use(StageContext);
  const host = useRef<HTMLDivElement>(null);
  const opening = useRef<HTMLDivElement>(null);
  const room = useRef<HTMLDivElement>(null);
  const marker = useRef<HTMLDivElement>(null);
  const transcript = useRef<HTMLPreElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const current = useRef<Surface>(undefined);
  const [surface, setSurface] = useState<Surface>();

  useLayoutEffect(() => {
    if (!stage) return undefined;
    const parts = {
      host: host.current,
      opening: opening.current,
      room: room.current,
      marker: marker.current,
      canvas: canvas.current,
      transcript: transcript.current,
    };
    const opened = openSurface(id, stage, parts as Parts);
    current.current = opened;
    setSurface(opened);
    return opened.close;
  }, [id, stage]);

  useImperativeHandle(
    ref,
    () => ({
      focus: () => current.current?.focus(),
      claim: () => current.current?.claim(),
      find: (query) => current.current?.find(query),
    }),
    [],
  );

  return (
    <div ref={host} className="terminal-view">
      <div className="terminal-inset" onPointerUp={() => surface?.focus()}>
        <div ref={opening} className="terminal-opening">
          <div ref={marker} className="terminal-picture">
            <canvas ref={canvas} />
            <pre ref={transcript} />
          </div>
          <div ref={room} className="terminal-room" />
        </div>
      </div>
      {surface && <Notices surface={surface} />}
    </div>
  );
}
