/** A desktop's picture with its take-over and its activity. It fills its parent, on the canvas or in the island. */
import './screen.css';
import { Images, Play } from 'lucide-react';
import { useEffect, useRef, useState, type CSSProperties, type ReactNode } from 'react';
import type { Desktop } from '../../../contract/desktop.ts';
import { visible } from '../../../contract/visible.ts';
import { byId, useSession, useWorkspace } from '../../session/session.ts';
import { IconButton } from '../../ui/icon-button.tsx';
import { HoldControl, useHold } from '../hold.tsx';
import { RecentActs } from './activity.tsx';
import { AppPicker } from './app-picker.tsx';
import { Controls } from './controls.tsx';
import { Gallery } from './gallery.tsx';
import { showPicture } from './picture.ts';

type Props = { desktop: Desktop; children: ReactNode };

function Live({ desktop: { id, width, height }, children }: Props) {
  const { transport, toasts } = useSession();
  const hold = useHold(id);
  const holder = useRef<HTMLDivElement>(null);
  const picture = useRef<ReturnType<typeof showPicture>>(undefined);
  const [isFresh, setFresh] = useState<boolean>();
  const [isEmpty, setEmpty] = useState(false);
  const { lease } = hold;

  useEffect(() => {
    if (!holder.current) return undefined;
    const onRefused = (description: string) => toasts.add({ id: `refused ${id}`, description });
    picture.current = showPicture(transport, id, holder.current, { onFresh: setFresh, onEmpty: setEmpty, onRefused });
    return picture.current.close;
  }, [transport, toasts, id]);

  return (
    <>
      <div className="desktop-room">
        <div
          className="desktop-stage"
          data-fresh={isFresh}
          data-held={lease !== undefined}
          style={{ '--ratio': width / height } as CSSProperties}
        >
          <div ref={holder} className="desktop-picture" inert />
          {lease !== undefined && (
            <Controls width={width} height={height} send={(input) => picture.current?.send(lease, input)} />
          )}
          {!isFresh && (
            <output className="desktop-mark">
              {isFresh === undefined ? 'Connecting…' : 'Stale picture: input is ignored'}
            </output>
          )}
          {isFresh && isEmpty && (
            <output className="desktop-mark">
              No app is open. {lease === undefined ? 'Ask an agent, or take over to open one.' : 'Choose one below.'}
            </output>
          )}
        </div>
      </div>
      <footer className="desktop-bar">
        {lease === undefined ? <RecentActs id={id} /> : <AppPicker id={id} />}
        {lease === undefined && children}
        <HoldControl hold={hold} />
      </footer>
    </>
  );
}

function Idle({ desktop: { id, status, problem }, children }: Props) {
  const { attempt } = useSession();
  return (
    <div className="desktop-idle">
      <p>{status === 'starting' ? 'Starting…' : visible(problem ?? 'This desktop has stopped. Its files are kept.')}</p>
      {status === 'stopped' && (
        <button className="button nodrag" onClick={() => void attempt('desktop.start', { id })}>
          <Play size={14} /> Start
        </button>
      )}
      {children}
    </div>
  );
}

export function DesktopScreen({ id }: { id: string }) {
  const desktop = useWorkspace(({ desktops }) => byId(desktops, id));
  const [isPast, setPast] = useState(false);
  if (!desktop) return null;
  const Present = desktop.status === 'running' ? Live : Idle;

  return (
    <div className="desktop-screen">
      {isPast ? (
        <Gallery id={id} onClose={() => setPast(false)} />
      ) : (
        <Present desktop={desktop}>
          <IconButton icon={Images} label="Past screenshots" onClick={() => setPast(true)} />
        </Present>
      )}
    </div>
  );
}
