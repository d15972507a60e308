import { useEffect, useLayoutEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { setAppearance } from '../ui/appearance.ts';
import { Command } from '../ui/command.tsx';
import { keepFocus } from '../ui/keep-focus.ts';
import { Prose } from '../ui/prose.tsx';
import { Splash } from '../ui/splash.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { Outage } from './outage.tsx';
import { openSession, SessionContext, type Session } from './session.ts';
import { followCredential } from './sign-in.ts';

function SignedOut({ problem }: { problem?: string }) {
  return (
    <Splash title="This browser is signed out">
      <p>
        <Prose text={problem ?? 'Run this in a terminal. It opens a link that signs you in.'} />
      </p>
      <Command text="skerry open" />
    </Splash>
  );
}

function Connected({ session, problem, children }: { session: Session; problem?: string; children: ReactNode }) {
  const reach = useStore(session.store, (state) => state.reach);
  const loaded = useStore(session.store, (state) => state.loaded);
  const outage = useStore(session.store, (state) => state.outage);
  const settings = useStore(session.store, (state) => (state.loaded ? state.workspace.settings : undefined));
  useLayoutEffect(() => settings && setAppearance(settings), [settings]);
  useEffect(() => keepFocus(), []);

  if (reach === 'refused') return <SignedOut problem={problem} />;
  if (loaded) {
    return (
      <SessionContext value={session}>
        {children}
        <Toasts manager={session.toasts} />
      </SessionContext>
    );
  }
  if (outage) return <Outage />;
  return (
    reach === 'offline' && (
      <Splash title="Skerry cannot be reached">
        <p>Start it in a terminal. This page connects by itself.</p>
        <Command text="skerry start" />
      </Splash>
    )
  );
}

/** Shows a view once the page is signed in and has the workspace. Until then, it says what to do. */
export function Gate({ children }: { children: ReactNode }) {
  const [entry, setEntry] = useState<{ session?: Session; problem?: string }>();

  useEffect(() => {
    let session: Session | undefined;
    const stop = followCredential(({ token, problem }) => {
      if (token !== session?.token) {
        session?.close();
        session = token === undefined ? undefined : openSession(token);
      }
      setEntry({ session, problem });
    });
    return () => {
      stop();
      session?.close();
    };
  }, []);

  if (!entry?.session) return entry && <SignedOut problem={entry.problem} />;
  return (
    <Connected key={entry.session.token} session={entry.session} problem={entry.problem}>
      {children}
    </Connected>
  );
}
