/** Search in one terminal, from its newest text back. Older rows are fetched only if the daemon finds matches there. */
import { SearchAddon } from '@xterm/addon-search';
import type { Terminal } from '@xterm/xterm';
import { createStore } from 'zustand';
import type { History } from './scrollback.ts';
import type { Stage } from './stage.ts';

/** More are neither marked nor counted. */
export const MAX_MATCHES = 1000;

/** A query that is still being typed is not worth reading the history for. */
const PAUSE_MS = 200;

export function createFinder(id: string, xterm: Terminal, history: History, { session, style }: Stage) {
  const addon = new SearchAddon({ highlightLimit: MAX_MATCHES });
  const results = createStore(() => ({ index: -1, count: 0, isSearching: false }));
  let query = '';
  let pause: ReturnType<typeof setTimeout> | undefined;
  xterm.loadAddon(addon);
  addon.onDidChangeResults(({ resultIndex: index, resultCount: count }) => results.setState({ index, count }));

  function step(to: 'older' | 'newer') {
    const { accent, foreground } = style().theme;
    const decorations = {
      matchBorder: accent,
      matchOverviewRuler: accent,
      activeMatchBorder: foreground,
      activeMatchColorOverviewRuler: foreground,
    };
    addon[to === 'older' ? 'findPrevious' : 'findNext'](query, { decorations });
  }

  function restart() {
    addon.clearDecorations();
    xterm.clearSelection();
    results.setState({ index: -1, count: 0 });
    if (query) step('older');
  }

  async function reachBack(wanted: string) {
    const found = await session.attempt('terminal.search', { id, query: wanted, limit: MAX_MATCHES });
    const counts = found?.matches.map(({ text }) => text.toLowerCase().split(wanted.toLowerCase()).length - 1) ?? [];
    const total = Math.min(
      MAX_MATCHES,
      counts.reduce((sum, count) => sum + count, 0),
    );
    const isCurrent = () => query === wanted;
    while (isCurrent() && results.getState().count < total && history.hasMore()) await history.deepen();
    if (isCurrent()) results.setState({ isSearching: false });
  }

  function search(next: string) {
    clearTimeout(pause);
    query = next;
    restart();
    const isSearching = query !== '' && history.hasMore();
    results.setState({ isSearching });
    if (isSearching) pause = setTimeout(() => void reachBack(next), PAUSE_MS);
  }

  return {
    results,
    search,
    step,
    /** A new snapshot has none of the old one's marks. If it is the first, it also tells whether there are older rows. */
    onSnapshot: () => query && (results.getState().isSearching ? restart() : search(query)),
    /** The match stays selected, for copying. */
    stop() {
      clearTimeout(pause);
      query = '';
      addon.clearDecorations();
      results.setState({ index: -1, count: 0, isSearching: false });
    },
  };
}

export type Finder = ReturnType<typeof createFinder>;
