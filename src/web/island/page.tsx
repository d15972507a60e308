/** The island on a page of its own, in a native window or a browser's. */
import { useEffect, useState, type CSSProperties } from 'react';
import { keysOf } from '../../contract/shell.ts';
import { attend } from '../attention/attend.ts';
import { useSession, useWorkspace, type Session } from '../session/session.ts';
import { createIsland, type Island } from './context.ts';
import { IslandView } from './island.tsx';
import { hasShell, onShell, tellShell } from './shell.ts';

async function openCanvas({ attempt }: Session) {
  const { url } = (await attempt('view.open', {})) ?? {};
  if (url && hasShell) tellShell({ type: 'open', url });
  else if (url) open(url, '_blank', 'noreferrer');
}

const notchStyle = ({ width, height }: { width: number; height: number }) =>
  ({ '--notch-width': `${width}px`, '--notch-height': `${height}px` }) as CSSProperties;

function useShell({ store, move }: Island) {
  const session = useSession();
  const hotkey = useWorkspace(({ settings }) => settings.islandHotkey);
  const [notch, setNotch] = useState<CSSProperties>();

  useEffect(
    () =>
      onShell((message) => {
        if (message.type === 'toggle') move(message);
        else if (message.type === 'canvas') void openCanvas(session);
        else if (message.type === 'notch') setNotch(message.size && notchStyle(message.size));
        else
          session.toasts.add({
            description: `${hotkey} is taken. Choose another with \`skerry settings set islandHotkey\`.`,
          });
      }),
    [session, hotkey, move],
  );
  useEffect(() => tellShell({ type: 'hotkey', keys: keysOf(hotkey) }), [hotkey]);

  // Only the person's own choice takes the keyboard. A click on an alert may have taken it too.
  useEffect(
    () =>
      store.subscribe(({ open }, before) => {
        if (!open && before.open) tellShell({ type: 'focus', wanted: false });
        if (open?.by === 'person' && before.open?.by !== 'person') tellShell({ type: 'focus', wanted: true });
      }),
    [store],
  );
  return notch;
}

export function IslandPage() {
  const session = useSession();
  const [island] = useState(() => ({ ...createIsland(), openCanvas: () => void openCanvas(session) }));
  const notch = useShell(island);

  useEffect(() => {
    const { store, move } = island;
    const inSight = () => {
      const { open, tab } = store.getState();
      const { agents } = session.store.getState().workspace;
      if (open?.view === 'inbox' || open?.view === 'home') return agents.map(({ id }) => id);
      return open?.view === 'chat'
        ? agents.filter(({ id, lead }) => (tab ? id === tab : lead)).map(({ id }) => id)
        : [];
    };
    if (session.store.getState().workspace.items.length > 0) move({ type: 'alert' });
    const stops = [
      attend(session, { inSight, onMove: store.subscribe, visit: (tab) => move({ type: 'enter', tab }) }),
      // From the workspace and not from events, since a long absence is made up for with a new snapshot.
      session.store.subscribe(({ workspace: { items } }, { workspace: before }) => {
        if (items !== before.items && items.some(({ id }) => !before.items.some((item) => item.id === id)))
          move({ type: 'alert' });
      }),
    ];
    return () => stops.forEach((stop) => stop());
  }, [session, island]);

  return (
    <main className="island-stage" data-notch={notch && ''} style={notch}>
      <IslandView island={island} />
    </main>
  );
}
