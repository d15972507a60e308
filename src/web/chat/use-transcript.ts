import { useEffect, useState } from 'react';
import type { Call } from '../../client/call.ts';
import { messageOf } from '../../contract/errors.ts';
import { DEFAULT_WAIT_MS } from '../../contract/limits.ts';
import type { Entry } from '../../contract/transcript.ts';
import { useReach, useSession } from '../session/session.ts';

const PAGE_ENTRIES = 80;

/** `before` leads to earlier entries, and `after` to later ones. */
type Loaded = { entries: Entry[]; before?: string; after: string };

async function follow(
  call: Call,
  id: string,
  signal: AbortSignal,
  update: (change: (loaded?: Loaded) => Loaded) => void,
) {
  for (let after: string | undefined; ;) {
    const page = await call('agent.transcript', { id, after, limit: PAGE_ENTRIES, timeoutMs: DEFAULT_WAIT_MS }, signal);
    const isNew = after === undefined || page.restarted;
    if (isNew || page.entries.length > 0) {
      update((loaded) => (isNew || !loaded ? page : { ...loaded, entries: [...loaded.entries, ...page.entries] }));
    }
    after = page.after;
  }
}

/** The end of an agent's conversation, kept up to date, and a way to its earlier pages. */
export function useTranscript(id: string) {
  const { call, attempt } = useSession();
  const online = useReach() === 'online';
  const [loaded, setLoaded] = useState<Loaded>();
  const [error, setError] = useState<string>();

  useEffect(() => {
    if (!online) return undefined;
    const left = new AbortController();
    follow(call, id, left.signal, (change) => {
      setError(undefined);
      setLoaded(change);
    }).catch((failure: unknown) => left.signal.aborted || setError(messageOf(failure)));
    return () => left.abort();
  }, [call, id, online]);

  async function loadEarlier() {
    const before = loaded?.before;
    const page = await attempt('agent.transcript', { id, before, limit: PAGE_ENTRIES });
    if (!page || page.restarted) return;
    setLoaded((now) =>
      now && now.before === before ? { ...now, before: page.before, entries: [...page.entries, ...now.entries] } : now,
    );
  }

  // While offline, the banner says so already.
  return {
    entries: loaded?.entries,
    error: online ? error : undefined,
    loadEarlier: loaded?.before === undefined ? undefined : loadEarlier,
  };
}
