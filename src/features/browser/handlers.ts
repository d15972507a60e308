import { idOf, isAutomated, type Caller } from '../../contract/caller.ts';
import { messageOf, SkerryError } from '../../contract/errors.ts';
import { matcherOf, plainText, runsOf } from '../../contract/outline.ts';
import type { Call, Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { acknowledged, act } from './acting.ts';
import { addressFrom, BLANK, siteOf } from './addresses.ts';
import { prepareExtension } from './extension-setup.ts';
import { lineOf } from './reading.ts';
import { settle } from './settling.ts';
import type { Parts, Sites } from './sites.ts';
import type { Tabs } from './tabs.ts';
import { addressOf, type Views } from './views.ts';

const SCREENSHOT_QUALITY = 70;
const SCRIPT_MS = 30_000;
const MAX_SCRIPT_CHARS = 20_000;

export function browserHandlers(kernel: Kernel, tabs: Tabs, sites: Sites, views: Views, { settings, guard }: Parts) {
  const parts = { sites, views, guard, ownPort: tabs.ownPort };

  /** The tab with its page loaded, for a caller who may use its site. */
  async function reach(id: string | undefined, call: Call) {
    const tab = sites.tabFor(id, call.caller);
    await sites.admit(call, tab.site());
    const wasAwake = tab.record().status !== 'asleep';
    const live = await tab.wake();
    if (!wasAwake) await settle(live, { since: 0 }, call.signal);
    return { tab, live };
  }

  /** An agent's tabs share a card. */
  function cardFor(caller: Caller, beside?: string) {
    if (beside !== undefined) return sites.tabFor(beside, caller).record().cardId;
    const records = tabs.all().map((tab) => tab.record());
    return records.findLast(({ owner, cardId }) => cardId && owner === idOf(caller))?.cardId;
  }

  const handlers: Handlers<'browser'> = {
    async 'browser.open'({ url: given, beside }, call) {
      const url = addressFrom(given, tabs.ownPort);
      await sites.admit(call, siteOf(url));
      const tab = tabs.add({ kind: 'own', owner: idOf(call.caller), cardId: cardFor(call.caller, beside) }, url);
      try {
        const { view } = await act(tab, { steps: [{ do: 'navigate', text: url }], timeoutMs: 0 }, call, parts);
        return { id: tab.id, view };
      } catch (error) {
        if (!kernel.leases.isHeld(tab.id)) tab.remove();
        throw error instanceof Error && error.cause instanceof SkerryError ? error.cause : error;
      }
    },

    async 'browser.look'(input, call) {
      const { tab } = await reach(input.id, call);
      return { view: await views.look(tab, call.caller, input) };
    },

    'browser.act': ({ id, ...given }, call) => act(sites.tabFor(id, call.caller), given, call, parts),

    async 'browser.screenshot'({ id }, call) {
      const { tab, live } = await reach(id, call);
      const { cssVisualViewport: seen, visualViewport: device } = await live.answer(
        live.wire.send('Page.getLayoutMetrics'),
      );
      const [width, height] = [Math.round(seen.clientWidth), Math.round(seen.clientHeight)];
      // One pixel of the picture is one of the page, as `x` and `y` take them.
      const clip = { x: seen.pageX, y: seen.pageY, width, height, scale: seen.clientWidth / device.clientWidth };
      const { data } = await live.answer(
        live.wire.send('Page.captureScreenshot', { format: 'jpeg', quality: SCREENSHOT_QUALITY, clip }),
      );
      await sites.check(tab, call.caller);
      tab.observe(call.caller);
      return { image: data, mimeType: 'image/jpeg', width, height };
    },

    async 'browser.tabs'(_, { caller }) {
      const listed = sites.tabsFor(caller).map(async (tab) => {
        const { id, kind, owner, agentId, status, showing } = tab.record();
        const isOpen = await sites.mayUse(caller, tab.site()).catch(() => false);
        const page = isOpen ? { url: addressOf(tab), title: showing.title } : { url: tab.site() ?? BLANK };
        return { id, kind, owner, agentId, status, ...page };
      });
      return { tabs: await Promise.all(listed) };
    },

    async 'browser.logs'({ id, kind, find }, call) {
      const { tab, live } = await reach(id, call);
      await sites.check(tab, call.caller);
      const sections = (kind ? [kind] : (['console', 'network'] as const)).map((name) => {
        const lines = live.logs[name].map((line) => plainText(tab.secrets.mask(line))).filter(matcherOf(find ?? ''));
        const [latest = []] = runsOf(lines.toReversed(), String);
        return [`${name}: the last ${latest.length} of ${lines.length}`, ...latest.toReversed()];
      });
      return { view: sections.flat().join('\n') };
    },

    async 'browser.close'({ id }, call) {
      const tab = sites.tabFor(id, call.caller);
      const { kind, owner } = tab.record();
      if (kind === 'connected')
        throw new SkerryError('FORBIDDEN', "That tab is in the person's own browser. browser.detach lets go of it.");
      if (call.caller.kind === 'person') return tab.remove();
      if (owner !== call.caller.id)
        throw new SkerryError('FORBIDDEN', `Someone else opened ${id}. Leave it, or ask the person.`);
      if (kernel.leases.isHeld(tab.id))
        throw new SkerryError('BUSY', `The person has taken over ${id}. Wait until they hand it back.`);
      tab.remove();
    },

    async 'browser.script'({ id, code }, call) {
      if (isAutomated(call.caller) && !settings.current().browserScripts)
        throw new SkerryError(
          'FORBIDDEN',
          "Agents' scripts are off. Use browser.act, or ask the person to turn the setting browserScripts on.",
        );
      const { tab, live } = await reach(id, call);
      const site = tab.site();
      await sites.admit(call, site, 'script');
      return tab.hold.drive({ ...call, what: 'script' }, async ({ begin }) => {
        if (tab.site() !== site) throw new SkerryError('STALE', `The tab has left ${site}, so nothing was run.`);
        live.checkAble();
        begin();
        const running = live.page.evaluate(code).catch((error: unknown) => {
          throw new SkerryError('BAD_REQUEST', `The script failed: ${messageOf(error).slice(0, 1000)}`);
        });
        const json = JSON.stringify(await tab.acting(() => acknowledged(live, running, SCRIPT_MS))) ?? 'undefined';
        return {
          view:
            json.length > MAX_SCRIPT_CHARS ? `${json.slice(0, MAX_SCRIPT_CHARS)}… (${json.length} characters)` : json,
        };
      });
    },

    'browser.attach'({ id, agentId }, { caller }) {
      if (!kernel.callers.asDelegate(agentId))
        throw new SkerryError(
          'NOT_FOUND',
          `There is no running agent or link ${agentId}. \`skerry agent list\` shows their ids.`,
        );
      sites.attach(sites.tabFor(id, caller), agentId);
    },

    'browser.detach'({ id }, { caller }) {
      const tab = sites.tabFor(id, caller);
      if (caller.kind !== 'person' && tab.record().agentId !== caller.id)
        throw new SkerryError('FORBIDDEN', `${id} is not attached to you.`);
      sites.detach(tab);
    },

    'browser.connect': ({ profile }) => prepareExtension(kernel, profile),

    async 'browser.pick'({ id, x, y }, call) {
      const { tab, live } = await reach(id, call);
      let document = await live.answer(live.documents.top());
      let found = await live.answer(document.call('at', { x, y }));
      while ('frame' in found) {
        document = await live.answer(live.documents.inFrame(document, found.frame));
        found = await live.answer(document.call('at', found.point));
      }
      const lines = found.lines.map(({ parts: each }) => lineOf(live, document, each));
      return {
        view: [`In the tab ${id} (${addressOf(tab)}), at ${plainText(found.selector)}, the page shows:`, ...lines].join(
          '\n',
        ),
      };
    },
  };

  return { handlers, reach, parts };
}
