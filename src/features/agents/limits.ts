/** Each provider's usage limits, as its CLI last reported them. Skerry reads no credential and asks no server. */
import type { LimitWindow } from '../../contract/usage.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Provider } from './provider.ts';

/** Use elsewhere counts against the same limits, so an older figure may be well off. */
const FRESH_MS = 15 * 60 * 1000;

/** An unchanged figure is recorded again only to keep it from looking stale. */
const RENEW_MS = 60 * 1000;

const FULL_PERCENT = 99;

export function createLimits({ db, events }: Kernel) {
  const rowOf = (provider: string) =>
    db.get<{ windows: string; reportedAt: number }>('SELECT * FROM limits WHERE provider = ?', provider);
  const windowsOf = (provider: string) => JSON.parse(rowOf(provider)?.windows ?? '[]') as LimitWindow[];

  return {
    report(provider: string, reported: LimitWindow[]) {
      const [windows, before] = [JSON.stringify(reported), rowOf(provider)];
      if (reported.length === 0 || (before?.windows === windows && Date.now() - before.reportedAt < RENEW_MS)) return;
      const row = { provider, windows, reportedAt: Date.now() };
      void db.surely(() => events.record({ type: 'limits.changed', provider }, undefined, () => db.put('limits', row)));
    },

    /** When the last of the windows that are full begins anew. */
    resetOf(provider: string) {
      const times = windowsOf(provider).flatMap(({ usedPercent, resetsAt = 0 }) =>
        usedPercent >= FULL_PERCENT && resetsAt > Date.now() ? resetsAt : [],
      );
      return times.length > 0 ? Math.max(...times) : undefined;
    },

    describe({ id, name, reportsLimits }: Provider) {
      const [windows, reportedAt] = [windowsOf(id), rowOf(id)?.reportedAt];
      if (reportedAt === undefined) {
        const reason = reportsLimits
          ? `${name} reports its limits after a turn, when it is signed in with a subscription`
          : `${name} does not report limits`;
        return { provider: id, name, windows, reason };
      }
      const staleAt = Math.min(reportedAt + FRESH_MS, ...windows.map(({ resetsAt = Infinity }) => resetsAt));
      return { provider: id, name, windows, reportedAt, staleAt, stale: Date.now() >= staleAt };
    },
  };
}

export type Limits = ReturnType<typeof createLimits>;
