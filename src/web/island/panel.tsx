import './panel.css';
import { lazy, useEffect, useRef } from 'react';
import { Limits } from '../home/limits.tsx';
import { useProviders } from '../launch/providers.tsx';
import { Stopped } from '../oversight/stop-all.tsx';
import { Boundary } from './boundary.tsx';
import { useIsland } from './context.ts';
import { Grid } from './grid.tsx';
import { Inbox } from './inbox.tsx';
import { RunPanel } from './run.tsx';
import type { View } from './state.ts';

const Chat = lazy(async () => ({ default: (await import('./chat.tsx')).Chat }));

/** Only a dialog that has no signal needs it, so its code stays out of the page until then. */
const Terminal = lazy(async () => ({ default: (await import('./terminal.tsx')).Terminal }));

const Desktops = lazy(async () => ({ default: (await import('./desktops.tsx')).Desktops }));

const Browser = lazy(async () => ({ default: (await import('./browser.tsx')).Browser }));

const Review = lazy(async () => ({ default: (await import('./review.tsx')).Review }));

const Connect = lazy(async () => ({ default: (await import('../links/connect.tsx')).Connect }));

const LimitsView = () => <Limits providers={useProviders()} />;

const VIEWS = {
  home: Grid,
  chat: Chat,
  inbox: Inbox,
  limits: LimitsView,
  connect: Connect,
  terminal: Terminal,
  browser: Browser,
  desktop: Desktops,
  changes: Review,
  run: RunPanel,
};

export function Panel({ view }: { view: View }) {
  const isChosen = useIsland().open?.by === 'person';
  const panel = useRef<HTMLDivElement>(null);
  const Body = VIEWS[view];

  // The keyboard comes here when the person opens it, and goes back when it closes.
  useEffect(() => {
    const before = document.activeElement;
    return () => {
      if (isChosen && document.activeElement === document.body && before instanceof HTMLElement) before.focus();
    };
  }, [isChosen]);
  useEffect(() => {
    const first = (selector: string) => panel.current?.querySelector<HTMLElement>(selector);
    if (isChosen) (first('.request') ?? first('button') ?? panel.current)?.focus();
  }, [isChosen, view]);

  return (
    <div ref={panel} className="island-panel" tabIndex={-1}>
      <Stopped />
      <Boundary key={view}>
        <Body />
      </Boundary>
    </div>
  );
}
