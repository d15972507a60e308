/** The canvas view: the board, and the panels that float over it. */
import './canvas.css';
import { ReactFlowProvider, useReactFlow } from '@xyflow/react';
import { useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { attend } from '../attention/attend.ts';
import { TerminalHost } from '../cards/terminal/terminal-view.tsx';
import { ShortcutHint } from '../commands/hint.tsx';
import { CanvasMenu } from '../commands/menu.tsx';
import { Palette } from '../commands/palette.tsx';
import { useShortcuts } from '../commands/shortcuts.tsx';
import { Home } from '../home/home.tsx';
import { LaunchDialog } from '../launch/launch-dialog.tsx';
import { useProviders, type Providers } from '../launch/providers.tsx';
import { ConnectDialog } from '../links/connect.tsx';
import { Activity } from '../oversight/activity.tsx';
import { useSession, useWorkspace } from '../session/session.ts';
import { SettingsPanel } from '../settings/panel.tsx';
import { RunDialog } from '../workflows/run-dialog.tsx';
import { Board } from './board.tsx';
import { createDesk, DeskContext, useDesk } from './desk.ts';
import { Dock, ZoomControls } from './dock.tsx';
import { FirstMinute } from './first-minute.tsx';
import { TopBar } from './top-bar.tsx';

function Overlay({ providers }: { providers: Providers }) {
  const { panels, open, turnTo } = useDesk();
  const overlay = useStore(panels, (state) => state.overlay);
  const close = () => open(undefined);

  switch (overlay?.type) {
    case undefined:
      return null;
    case 'palette':
      return <Palette providers={providers} />;
    case 'activity':
      return <Activity onClose={close} />;
    case 'connect':
      return <ConnectDialog onClose={close} />;
    case 'workflow':
      return <RunDialog onClose={close} onBegun={turnTo} />;
    case 'menu':
      return <CanvasMenu {...overlay} />;
    case 'settings':
      return <SettingsPanel page={overlay.page} onClose={close} />;
    case 'launch':
      return (
        <LaunchDialog
          start={overlay.start}
          providers={providers}
          onClose={close}
          onLaunched={(id) => turnTo(id, 'opened')}
        />
      );
  }
}

function Panels() {
  const { session, camera, arrangement, turnTo } = useDesk();
  const providers = useProviders();
  const empty = useWorkspace(({ cards }) => cards.length === 0);
  useShortcuts();

  // The first card is brought into view whoever opened it, since there is nothing else to look at.
  useEffect(
    () =>
      session.store.subscribe(({ workspace }, before) => {
        if (before.workspace.cards.length === 0) camera.showAll(workspace.cards, { atOnce: true });
      }),
    [session, camera],
  );

  useEffect(
    () =>
      attend(session, {
        inSight: () => camera.readable(arrangement.cards().filter(({ kind }) => kind === 'agent')).map(({ id }) => id),
        onMove: camera.subscribe,
        visit: (id) => turnTo(id, 'visited'),
      }),
    [session, camera, arrangement, turnTo],
  );

  return (
    <div className="panels">
      {empty && <FirstMinute providers={providers} />}
      <Home providers={providers} />
      <div ref={camera.setStage} className="stage" />
      <TopBar />
      <Dock providers={providers} />
      {!empty && <ZoomControls />}
      {!empty && <ShortcutHint />}
      <Overlay providers={providers} />
    </div>
  );
}

function Layout() {
  const session = useSession();
  const flow = useReactFlow();
  const [desk] = useState(() => createDesk(session, flow));
  return (
    <DeskContext value={desk}>
      <main className="canvas">
        <Panels />
        <TerminalHost onMove={desk.camera.subscribe}>
          <Board />
        </TerminalHost>
      </main>
    </DeskContext>
  );
}

export function Canvas() {
  return (
    <ReactFlowProvider>
      <Layout />
    </ReactFlowProvider>
  );
}
