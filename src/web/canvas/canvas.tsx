/** The canvas view: the board, and the panels that float over it. */
import './canvas.css';
import { ReactFlowProvider } from '@xyflow/react';
import { useEffect, useRef, useState } from 'react';
import { TerminalHost } from '../cards/terminal/terminal-view.tsx';
import { LaunchDialog, type LaunchStart } from '../launch/launch-dialog.tsx';
import { useProviders } from '../launch/providers.tsx';
import { useSession, useWorkspace } from '../session/session.ts';
import { ArrangementContext, createArrangement, useArrangement } from './arrangement.ts';
import { Board } from './board.tsx';
import { rememberedCamera, useCamera } from './camera.ts';
import { Dock, ZoomControls, type Starters } from './dock.tsx';
import { FirstMinute } from './first-minute.tsx';
import { Home } from './home.tsx';
import { TopBar } from './top-bar.tsx';

function Layout() {
  const { store, attempt } = useSession();
  const { raise, cue } = useArrangement();
  const providers = useProviders();
  const stage = useRef<HTMLDivElement>(null);
  const camera = useCamera(stage);
  const empty = useWorkspace(({ cards }) => cards.length === 0);
  const [launch, setLaunch] = useState<LaunchStart>();

  // The first card is brought into view whoever opened it, since there is nothing else to look at.
  useEffect(
    () =>
      store.subscribe(({ workspace }, before) => {
        if (before.workspace.cards.length === 0) camera.showAll(workspace.cards, { atOnce: true });
      }),
    [store, camera],
  );

  function onReady() {
    if (!rememberedCamera()) camera.showAll(store.getState().workspace.cards, { atOnce: true });
  }

  function show(id: string) {
    const card = store.getState().workspace.cards.find((each) => each.id === id);
    if (card) camera.show(card);
    raise(id);
  }

  const turnTo = (why: 'opened' | 'visited') => (id: string) => {
    show(id);
    cue(id, why);
  };

  const starters: Starters = {
    providers,
    onNewAgent: (provider) =>
      void attempt('folder.recent', {}).then((recent) => setLaunch(recent && { ...recent, provider })),
    onNewTerminal: () => void attempt('terminal.open', {}).then((opened) => opened && turnTo('opened')(opened.id)),
  };

  return (
    <main className="canvas">
      <Home onVisit={turnTo('visited')} />
      <TopBar onVisit={turnTo('visited')} />
      <TerminalHost>
        <Board onShow={show} onReady={onReady} />
      </TerminalHost>
      <div ref={stage} className="stage" />
      {empty && <FirstMinute {...starters} />}
      <Dock {...starters} />
      {!empty && <ZoomControls camera={camera} />}
      {launch && (
        <LaunchDialog
          start={launch}
          providers={providers}
          onClose={() => setLaunch(undefined)}
          onLaunched={turnTo('opened')}
        />
      )}
    </main>
  );
}

export function Canvas() {
  const session = useSession();
  const [arrangement] = useState(() => createArrangement(session));
  return (
    <ArrangementContext value={arrangement}>
      <ReactFlowProvider>
        <Layout />
      </ReactFlowProvider>
    </ArrangementContext>
  );
}
