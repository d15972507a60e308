/**
 * When to look at a checkout again. A watch on every folder of twenty large checkouts would use up the system's
 * watches, so a change is noticed in three ways: by the agent's signals, by watches on the likeliest folders, and by a
 * slow round of all checkouts.
 */
import { watch, type FSWatcher } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fieldsOf } from '../../platform/git.ts';
import type { Checkout, State } from './checkout.ts';

const MAX_WATCHED_FOLDERS = 200;

/** Lets a burst of writes end. It doubles while looks find nothing, as when an ignored log keeps growing. */
const SETTLE_MS = { least: 150, most: 30_000 };

/** While files change, looking takes at most a third of the time. */
const BUSY_REST = 2;

/** The round rests this many times as long as a look took, which keeps it under half a percent of a core. */
const ROUND_REST = 400;
const LEAST_ROUND_MS = 5000;

/** `look` never rejects. */
export function watchCheckout(checkout: Checkout, look: () => Promise<void>) {
  const watchers = new Map<string, FSWatcher>();
  let shallow: string[] | undefined;
  let settleMs = SETTLE_MS.least;
  let tookMs = 0;
  let isClosed = false;
  let seen: State | undefined;
  let timer: NodeJS.Timeout | undefined;

  async function shallowFolders() {
    const listing = await (await checkout.stored()).find(['ls-tree', '-r', '-d', '-z', '--name-only', 'HEAD']);
    const depthOf = (path: string) => path.split('/').length;
    return fieldsOf(listing ?? '')
      .toSorted((a, b) => depthOf(a) - depthOf(b))
      .slice(0, MAX_WATCHED_FOLDERS);
  }

  function place(folders: string[]) {
    const { top, own, common } = checkout;
    const changed = new Set(checkout.latest()?.files.map(({ path }) => dirname(path)));
    const inside = ['.', ...changed, ...folders].slice(0, MAX_WATCHED_FOLDERS).map((path) => join(top, path));
    const wanted = new Set(isClosed ? [] : [own, join(common, 'refs/heads'), ...inside]);
    for (const [path, watcher] of watchers) if (!wanted.has(path) && watchers.delete(path)) watcher.close();
    for (const path of wanted) {
      try {
        if (!watchers.has(path)) watchers.set(path, watch(path, soon).on('error', soon));
      } catch {
        // It has gone, or the system has no watches left. The round still comes by.
      }
    }
  }

  async function now() {
    const startedAt = performance.now();
    await look();
    tookMs = performance.now() - startedAt;
    const hasChanged = checkout.latest() !== seen;
    seen = checkout.latest();
    settleMs = hasChanged ? SETTLE_MS.least : Math.min(2 * settleMs, SETTLE_MS.most);
    if (hasChanged || !shallow) place((shallow ??= await shallowFolders()));
    return tookMs;
  }

  function soon() {
    if (isClosed || timer) return;
    timer = setTimeout(
      () => {
        timer = undefined;
        void now();
      },
      Math.max(settleMs, BUSY_REST * tookMs),
    );
  }

  return {
    now,
    /** Its agent has done something. */
    expectChange() {
      if (settleMs > SETTLE_MS.least) {
        clearTimeout(timer);
        timer = undefined;
      }
      settleMs = SETTLE_MS.least;
      soon();
    },
    close() {
      isClosed = true;
      clearTimeout(timer);
      place([]);
    },
  };
}

export type Watch = ReturnType<typeof watchCheckout>;

/** Goes round until there is nothing to watch. */
export async function goRound(all: () => Watch[]) {
  for (let [turn, tookMs] = [0, 0]; all().length > 0; turn++) {
    await sleep(Math.max(LEAST_ROUND_MS, ROUND_REST * tookMs));
    tookMs = (await all()[turn % all().length]?.now()) ?? 0;
  }
}
