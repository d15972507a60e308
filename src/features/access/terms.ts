/** When a link ends by itself, and which hub it goes through. */
import type { Kernel } from '../../kernel/kernel.ts';

/** Timers stand still while a laptop sleeps. The token itself is refused on time. */
const MAX_CHECK_MS = 60_000;

type Terms = { id: string; relay?: string; expiresAt: number };

export function startTerms({ db, events, callers }: Kernel) {
  let timer: NodeJS.Timeout | undefined;
  const all = () => db.all<Terms>('SELECT * FROM linkTerms ORDER BY expiresAt');
  const of = (id: string) => db.get<Terms>('SELECT * FROM linkTerms WHERE id = ?', id);

  function watch() {
    clearTimeout(timer);
    const [next] = all();
    if (next)
      timer = setTimeout(
        () => void db.surely(expire),
        Math.min(Math.max(next.expiresAt - Date.now(), 0), MAX_CHECK_MS),
      );
  }

  function expire() {
    for (const { id, expiresAt } of all())
      if (expiresAt <= Date.now()) events.record({ type: 'link.revoked', id }, undefined, () => callers.revoke(id));
    watch();
  }

  return {
    of,
    /** Call it once every feature listens, since each must hear of a link that ran out while no daemon ran. */
    watch,
    set(terms: Terms) {
      db.put('linkTerms', terms);
      db.afterCommit(watch);
    },
    hubs: () => all().flatMap(({ relay }) => relay ?? []),
    hubOf: (id: string) => of(id)?.relay,
  };
}
