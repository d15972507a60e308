/** Waits for what a step set going: its timers, its requests, a new document, and the drawing of their results. */
import type { Quiet } from '../../contract/browser-page.ts';
import { failureOf } from '../../contract/errors.ts';
import type { Document } from './documents.ts';
import { Unanswered, type LivePage } from './live-page.ts';

/** How long a server is given for a new document, and a page for everything else. */
const NAVIGATION_MS = 15_000;
const SETTLE_MS = 3000;

/** Debounces and transitions are shorter than this, and toasts and polls are longer. */
const MAX_TIMER_MS = 700;

/**
 * Timers belong to the page's own world, so this runs there, from just before a step's input until just after it.
 * The page could tamper with it, and would change only how long we wait.
 */
const WATCH_TIMERS = `(() => {
  const real = { setTimeout, clearTimeout, requestAnimationFrame }, due = new Map();
  const spy = (name, see) => new Proxy(real[name], { apply: (call, self, args) => see(Reflect.apply(call, self, args), args) });
  const sleep = (ms) => new Promise((wake) => real.setTimeout.call(window, wake, ms));
  const spies = {
    setTimeout: spy('setTimeout', (id, [, ms]) => {
      if (!(ms > ${MAX_TIMER_MS})) due.set(id, performance.now() + (Number(ms) || 0));
      return id;
    }),
    clearTimeout: spy('clearTimeout', (_, [id]) => void due.delete(id)),
    requestAnimationFrame: spy('requestAnimationFrame', (id) => {
      due.set('frame', 0);
      return id;
    }),
  };
  const restore = (name) => window[name] === spies[name] && (window[name] = real[name]);
  Object.assign(window, spies);
  return async () => {
    await Promise.race([window.scheduler?.postTask?.(() => {}, { priority: 'background' }), sleep(20)]);
    ['setTimeout', 'requestAnimationFrame'].forEach(restore);
    const had = due.size > 0;
    while ([...due.values()].some((at) => at + 1 > performance.now())) await sleep(5);
    restore('clearTimeout');
    return had;
  };
})()`;

/** Returns a function that waits for the timers set meanwhile, and says if there were any, or a frame was asked for. */
export async function watchTimers({ wire }: LivePage, { sessionId }: Document) {
  const watching = await wire.send('Runtime.evaluate', { expression: WATCH_TIMERS }, sessionId).catch(() => undefined);
  return async () => {
    const objectId = watching?.result.objectId ?? '';
    const command = { objectId, functionDeclaration: 'function () { return this(); }', awaitPromise: true };
    const reply = await wire.send('Runtime.callFunctionOn', command, sessionId).catch(() => undefined);
    wire.tell('Runtime.releaseObject', { objectId }, sessionId);
    return reply?.result.value === true;
  };
}

export type Wake = { since: number; document?: Document; timers?: Promise<boolean> } & Quiet;

/** False if the page was still loading something when the time ran out. */
export async function settle(live: LivePage, { since, document, timers, ...first }: Wake, signal: AbortSignal) {
  const { traffic, documents } = live;
  let deadline = performance.now() + SETTLE_MS;

  /** False if a document went away meanwhile. */
  const quiet = (how: Quiet) =>
    documents
      .top()
      .then((top) =>
        Promise.all([
          top.call('quiet', how),
          document && document !== top && document.call('quiet', how).catch(() => undefined),
        ]),
      )
      .then(
        () => true,
        (error: unknown) => failureOf(error).code !== 'STALE',
      );

  for (let isFirst = true; ; isFirst = false) {
    if (traffic.isNavigating()) {
      if (!(await live.until(() => !traffic.isNavigating() || undefined, NAVIGATION_MS, signal)))
        throw new Unanswered('navigating');
      if (isFirst) deadline = performance.now() + SETTLE_MS;
    }
    // What a page does with an answer may come a little after it.
    const how = isFirst && !traffic.isBusySince(since) ? first : {};
    const isIdle = await live.until(
      () => !traffic.isBusySince(since) || undefined,
      deadline - performance.now(),
      signal,
    );
    try {
      const [isQuiet, hadTimers] = await live.answer(Promise.all([quiet(how), isFirst && timers]), undefined, signal);
      if (!isIdle || (isQuiet && !hadTimers && !traffic.isBusySince(since))) return isIdle === true;
    } catch (error) {
      if (!(isFirst && error instanceof Unanswered && error.obstacle === 'navigating')) throw error;
    }
    if (performance.now() > deadline && !traffic.isNavigating()) return false;
  }
}
