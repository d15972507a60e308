import { useEffect, useState } from 'react';
import { messageOf } from '../../contract/errors.ts';
import { useSession } from '../session/session.ts';

const TYPING_PAUSE_MS = 150;
const MIN_QUERY_CHARS = 2;
const MAX_QUERY_CHARS = 1000;
const SHOWN_MATCHES = 20;

export type Matches = { matches: { id: string; text: string; entryId?: string }[]; more?: boolean; problem?: string };

/** What a search action finds for the query as it now stands. Undefined while it is still looking. */
export function useSearch(action: 'terminal.search' | 'agent.search', query: string): Matches | undefined {
  const { call } = useSession();
  const [found, setFound] = useState<Matches & { query: string }>();
  const wanted = query.length >= MIN_QUERY_CHARS && query.length <= MAX_QUERY_CHARS;

  useEffect(() => {
    if (!wanted) return undefined;
    const left = new AbortController();
    const search = () =>
      call(action, { query, limit: SHOWN_MATCHES }, left.signal).then(
        (reply) => setFound({ ...reply, query }),
        (error: unknown) => left.signal.aborted || setFound({ matches: [], problem: messageOf(error), query }),
      );
    const timer = setTimeout(() => void search(), TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      left.abort();
    };
  }, [call, action, query, wanted]);

  if (!wanted) return { matches: [] };
  return found?.query === query ? found : undefined;
}
