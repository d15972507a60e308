/** An act: its steps in order, each settled before the next, and then what changed. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Step } from '../../contract/browser.ts';
import { idOf } from '../../contract/caller.ts';
import { failureOf, messageOf, SkerryError } from '../../contract/errors.ts';
import { matcherOf } from '../../contract/outline.ts';
import type { Fields } from '../../contract/registry.ts';
import type { Call } from '../../kernel/handlers.ts';
import type { Turn } from '../../kernel/hold.ts';
import type { GuardFeature } from '../guard/index.ts';
import { addressFrom, siteOf } from './addresses.ts';
import type { Document } from './documents.ts';
import { Unanswered, type LivePage } from './live-page.ts';
import { settle, watchTimers, type Wake } from './settling.ts';
import type { Sites } from './sites.ts';
import { Shortfall, STEPS, type Hands } from './steps.ts';
import type { OpenTab } from './tab.ts';
import { copiesOf } from './uploads.ts';
import type { Views } from './views.ts';

/** How long a page is given to react at all, before the reply says that nothing changed. */
const PATIENCE_MS = 400;
const UNTIL_POLL_MS = 50;

/** A page hears of the other steps' effects, such as scrolling, only with its next frame. */
const ANSWERED_AT_ONCE = new Set(['click', 'type', 'select', 'press']);

const STILL_LOADING = 'The page is still loading. `until` waits for a result.';

type Parts = { sites: Sites; views: Views; guard: GuardFeature; ownPort: string };
type Act = Omit<Fields<'browser.act'>, 'id'>;

/** Only an answer from the browser settles a change. A dialog, or the tab's closing, is one. */
export async function acknowledged<Value>(live: LivePage, change: Promise<Value>, timeoutMs?: number) {
  try {
    return await live.answer(change, timeoutMs);
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error;
    if (error.obstacle === 'dialog' || error.obstacle === 'closed') return undefined;
    throw new SkerryError(
      'OUTCOME_UNKNOWN',
      `It may or may not have taken effect. ${error.message.split('. ')[0]?.replace(/\.$/, '')}. Call control.recover, then look; do not just repeat it.`,
    );
  }
}

function verdictOn(error: unknown) {
  if (failureOf(error).code === 'OUTCOME_UNKNOWN') return 'was not acknowledged';
  return error instanceof Shortfall ? 'ran, and the rest did not' : 'was refused';
}

function refusalOf(error: unknown, steps: Step[], index: number) {
  const { code, message } = failureOf(error);
  const { do: verb, ref } = steps[index] ?? {};
  const step = `Step ${index + 1} (${[verb, ref].filter(Boolean).join(' ')})`;
  const ran = ['No earlier step had run.', 'Step 1 had run.'][index] ?? `Steps 1 to ${index} had run.`;
  return Object.assign(new SkerryError(code, `${step} ${verdictOn(error)}: ${message.replace(/\.?$/, '.')} ${ran}`), {
    cause: error,
  });
}

async function perform(
  tab: OpenTab,
  { steps, until, timeoutMs, cwd }: Act,
  { caller }: Call,
  { signal, begin }: Turn,
  { sites, views, guard }: Parts,
) {
  let ran = 0;
  let isIdle = true;
  let silence: Unanswered | undefined;

  /** The page's troubles after a step are news, not the step's failure. The next step or the reply meets them. */
  async function letSettle(wake: Wake) {
    const live = tab.live();
    try {
      isIdle = !live || (await settle(live, wake, signal));
      silence = undefined;
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
      silence = error.obstacle === 'silent' ? error : undefined;
    }
  }

  async function run(step: Step, isLast: boolean) {
    const wake: Wake = { since: performance.now(), isBrief: ANSWERED_AT_ONCE.has(step.do) };
    if (step.do === 'navigate') {
      begin();
      await tab.navigate(step.text ?? '', signal);
      ran++;
      return letSettle(wake);
    }
    await sites.check(tab, caller);
    const live = await tab.wake();
    const hands: Hands = {
      live,
      note: tab.note,
      files: (paths) => copiesOf(paths, caller, guard, cwd),
      point: (at) => caller.kind !== 'person' && tab.cursors.publish({ name: caller.name, ...at }),
      async deliver(document: Document | undefined, change, ms) {
        // Input travels apart from other commands, and would overtake this one.
        const timers = document && (await live.answer(watchTimers(live, document)));
        try {
          signal.throwIfAborted();
          live.checkAble();
          begin();
          await acknowledged(live, change(), ms);
        } finally {
          Object.assign(wake, { document, timers: timers?.() });
        }
      },
    };
    const check = await STEPS[step.do](step, hands).finally(live.catchChoosers());
    ran++;
    await letSettle(wake);
    await check?.().catch((error: unknown) =>
      isLast && error instanceof Shortfall ? tab.note(error.message) : Promise.reject(error),
    );
  }

  async function shows(text: string) {
    const deadline = Date.now() + timeoutMs;
    for (;;) {
      const { title, address, texts } = await views.read(tab, caller, { whole: true }, true);
      if (matcherOf(text)([title, address, ...texts].join(' '))) return true;
      if (Date.now() > deadline) return false;
      await sleep(UNTIL_POLL_MS, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }

  async function outcome() {
    if (silence) throw silence;
    const timedOut = (until !== undefined && !(await shows(until))) || undefined;
    if (timedOut) tab.note(`${JSON.stringify(until)} did not show within ${timeoutMs} ms.`);
    let changes = await views.changes(tab, caller);
    if (changes.isEmpty && until === undefined && steps.length > 0) {
      await letSettle({ since: performance.now(), patienceMs: PATIENCE_MS });
      changes = await views.changes(tab, caller);
    }
    if (!isIdle && until === undefined) tab.note(STILL_LOADING);
    if (tab.live()?.chooser()) tab.note('A file chooser is open. Answer it with an upload step.');
    return { view: changes.tell(), timedOut };
  }

  if (steps[0]?.do !== 'navigate' && steps[0]?.do !== 'dialog') await views.prepare(tab, caller);
  for (const [index, step] of steps.entries()) {
    try {
      ran = index;
      signal.throwIfAborted();
      await run(step, index === steps.length - 1);
    } catch (error) {
      if (signal.aborted && ran > index) break;
      const refusal = refusalOf(error, steps, index);
      // What changed meanwhile holds the refs that the caller now needs.
      const isWorthTelling =
        !signal.aborted &&
        !(error instanceof Unanswered) &&
        refusal.code !== 'OUTCOME_UNKNOWN' &&
        (index > 0 || refusal.code === 'STALE' || error instanceof Shortfall);
      const changes = isWorthTelling ? await views.changes(tab, caller).catch(() => undefined) : undefined;
      throw changes?.isEmpty === false
        ? new SkerryError(refusal.code, `${refusal.message}\n${changes.tell()}`)
        : refusal;
    }
  }

  try {
    signal.throwIfAborted();
    return await outcome();
  } catch (error) {
    if (tab.isRemoved()) return { view: 'The tab has closed.' };
    if (signal.aborted)
      throw new SkerryError(
        failureOf(signal.reason).code,
        `${messageOf(signal.reason)} ${ran} of ${steps.length} steps had run.`,
      );
    if (!(error instanceof Unanswered) && failureOf(error).code !== 'FORBIDDEN') throw error;
    return { view: [...tab.takeNotes(), messageOf(error)].join('\n') };
  }
}

export async function act(tab: OpenTab, given: Act, call: Call, parts: Parts) {
  const steps = given.steps.map((step) => {
    if (step.do !== 'navigate') return step;
    const text = step.text?.trim() ?? '';
    return { ...step, text: /^(?:back|forward|reload)$/.test(text) ? text : addressFrom(text, parts.ownPort) };
  });
  // The person is asked before the tab is taken, so that waiting for them holds nobody else up.
  const sites = steps.map(({ do: verb, text = '' }) => (verb === 'navigate' ? siteOf(text) : undefined));
  const stays = sites[0] === undefined || tab.record().owner !== idOf(call.caller);
  for (const site of new Set([stays ? tab.site() : undefined, ...sites])) await parts.sites.admit(call, site);

  const restsOnNothing = steps.length === 0 || steps[0]?.do === 'navigate';
  const change = {
    ...call,
    what: [...new Set(steps.map((step) => step.do))].join(', '),
    epoch: restsOnNothing ? ('any' as const) : undefined,
  };
  return tab.hold.drive(change, (turn) => tab.acting(() => perform(tab, { ...given, steps }, call, turn, parts)));
}
