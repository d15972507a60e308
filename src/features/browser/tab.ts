/** One tab: its stored record, who drives it, and its page, which is loaded only when it is needed. */
import type { Cursor } from '../../contract/browser-screen.ts';
import type { Download, Tab } from '../../contract/browser.ts';
import type { Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import { MAX_URL_CHARS } from '../../contract/limits.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { createTopic } from '../../kernel/topic.ts';
import { BLANK, siteOf } from './addresses.ts';
import { openPage, Unanswered, type LivePage } from './live-page.ts';
import { go } from './navigation.ts';
import { createSecrets } from './secrets.ts';
import type { Wire } from './wire.ts';

/** A page can change its title or address without end, and each saving is an event. */
const SAVE_EVERY_MS = 100;

/** The person's use of an attached tab is told at most this often. An agent's own input is heard a little late. */
const USE_EVERY_MS = 15_000;
const ECHO_MS = 500;

const PROBE_MS = 1000;
const KEPT_DOWNLOADS = 5;
const KEPT_NOTES = 20;

export type Surroundings = {
  scratch: string;
  /** A new blank tab in Skerry's own browser. */
  newWire(): Promise<Wire>;
  sizeOf(tab: Tab): { width: number; height: number } | undefined;
  /** Returns the tab's card, if that is now empty. */
  onRemoved(tab: Tab): string | undefined;
};

export function openTab({ db, events, leases }: Kernel, around: Surroundings, first: Tab, lastRef = 0) {
  const { id, kind } = first;
  const pages = createTopic();
  const cursors = createTopic<Cursor>();
  const secrets = createSecrets();
  let record = first;
  let saved = '';
  let saving: NodeJS.Timeout | undefined;
  let loading: Promise<LivePage> | undefined;
  let wire: Wire | undefined;
  let live: LivePage | undefined;
  let site = siteOf(record.showing.url);
  let notes: string[] = [];
  let observedEpoch = 0;
  let actedAt = 0;
  let usedAt = 0;
  let isRemoved = false;
  /** What the person holds down in the card, each with the way to let it go. */
  const held = new Map<string, () => void>();

  function save() {
    const tab = JSON.stringify(record);
    if (tab === saved || isRemoved) return;
    events.record({ type: 'tab.changed', tab: record }, undefined, () => db.put('tabs', { id, tab, refs: lastRef }));
    db.afterCommit(() => (saved = tab));
  }

  function statusNow(): Tab['status'] {
    if (live?.isCrashed()) return 'crashed';
    if (!loading) return 'asleep';
    return !live || live.traffic.isLoading() ? 'loading' : 'ready';
  }

  function show(changes: Partial<Tab['showing']> = {}) {
    record = { ...record, status: statusNow(), showing: { ...record.showing, ...changes, dialog: live?.question() } };
    saving ??= setTimeout(() => void db.surely(save).finally(() => (saving = undefined)), SAVE_EVERY_MS);
  }

  function tellAgent(what: 'attached' | 'dropped' | 'navigated' | 'used') {
    const { agentId, showing } = record;
    // A title is content, and the page may be one that the agent has no right to.
    const title = (what === 'attached' && showing.title) || (site ?? BLANK);
    if (agentId)
      void db.surely(() =>
        events.record({ type: 'connection.changed', id, agentId, what, title }, undefined, () => undefined),
      );
  }

  /** Something that the next view tells of. */
  const note = (text: string) => void (notes = [...notes, text].slice(-KEPT_NOTES));

  const isActing = () => Date.now() - actedAt < ECHO_MS;

  function onUse() {
    if (Date.now() - usedAt < USE_EVERY_MS) return;
    usedAt = Date.now();
    tellAgent('used');
  }

  function onAddress(url: string) {
    // A new tab passes through the blank page on its way.
    if (url === BLANK || url === record.showing.url) return;
    const next = siteOf(url) ?? new URL(url).protocol;
    const isElsewhere = next !== site || url.split(/[?#]/)[0] !== record.showing.url.split(/[?#]/)[0];
    if (next !== site) for (const lines of Object.values(live?.logs ?? {})) lines.length = 0;
    site = next;
    show({ url: url.slice(0, MAX_URL_CHARS), ...(isElsewhere && { title: '' }) });
    if (!isElsewhere || isActing()) return;
    // A key or a point has no ref to go stale with its page.
    hold.advance();
    tellAgent('navigated');
  }

  function fit() {
    const size = around.sizeOf(record);
    if (size) wire?.tell('Emulation.setDeviceMetricsOverride', { ...size, deviceScaleFactor: 1, mobile: false });
  }

  function sleep() {
    const old = wire;
    wire = live = loading = undefined;
    if (!old?.ending()) old?.close();
    if (isRemoved) return;
    hold.advance();
    show();
    pages.publish();
  }

  async function load(from: Promise<Wire> | Wire) {
    const mine = await from;
    if (isRemoved) mine.close();
    wire = mine;
    mine.onEnd((how) => mine === wire && (how === 'closed' ? remove() : sleep()));
    fit();
    const opened = await openPage(mine, {
      hasWindow: kind === 'connected',
      scratch: around.scratch,
      nextRef: () => `e${++lastRef}`,
      onAddress: (url) => mine === wire && onAddress(url),
      onChange: show,
      note,
      onReport(report) {
        if ('title' in report) return show(report);
        if ('secret' in report) return secrets.keep(report.secret);
        if (isActing()) return;
        if (hold.current().epoch === observedEpoch) hold.advance();
        onUse();
      },
    });
    if (mine !== wire) throw new Unanswered('lost');
    live = opened;
    show();
    pages.publish();
    return opened;
  }

  function begin(work: Promise<LivePage>) {
    loading = work;
    show();
    work.catch(() => loading === work && sleep());
    return work;
  }

  /** The page as it is, or else loaded anew. One that cannot be reached shows the browser's own error. */
  function wake() {
    if (loading) return loading;
    if (kind === 'connected')
      throw new SkerryError('UNAVAILABLE', "The person's browser is not connected just now. Try again in a moment.");
    const { url } = record.showing;
    return begin(
      load(around.newWire()).then(async (page) => {
        if (url !== BLANK) await go(page, url).catch(() => undefined);
        return page;
      }),
    );
  }

  /** Gives up a page of ours that has crashed or hangs. The person's own is theirs to reload. */
  async function dropIfStuck() {
    const probe =
      kind === 'own' ? live?.answer(live.wire.send('Runtime.evaluate', { expression: '0' }), PROBE_MS) : undefined;
    await probe?.catch((error: unknown) => error instanceof Unanswered && error.obstacle !== 'dialog' && sleep());
  }

  function remove() {
    if (isRemoved) return;
    tellAgent('dropped');
    isRemoved = true;
    sleep();
    hold.remove();
    const cardId = around.onRemoved(record);
    void db.surely(() =>
      events.record({ type: 'tab.removed', id, cardId }, undefined, () => db.run('DELETE FROM tabs WHERE id = ?', id)),
    );
    pages.publish();
  }

  const hold = leases.register(id, {
    noun: 'tab',
    reset: dropIfStuck,
    async letGo() {
      for (const release of held.values()) release();
      held.clear();
    },
  });
  save();

  return {
    id,
    hold,
    held,
    cursors,
    secrets,
    wake,
    fit,
    remove,
    onUse,
    onAddress,
    record: () => record,
    /** Nothing for a tab that has always been blank. A blank popup has its opener's. */
    site: () => site,
    live: () => live,
    isRemoved: () => isRemoved,
    has: (frameId: string) => wire?.targetId === frameId || live?.documents.has(frameId),
    /** Hears when it gets or loses its page. */
    onPage: pages.subscribe,

    adopt(given: Wire, openerSite?: string) {
      site ??= openerSite;
      return begin(load(given));
    },

    /** `where` is an address, back, forward or reload. */
    async navigate(where: string, signal: AbortSignal) {
      // A page can open one dialog after another, and leaving it is then the only way out.
      const asked = live?.dialog()?.type();
      if (asked && asked !== 'beforeunload' && kind === 'own' && !/^(?:back|forward)$/.test(where)) sleep();
      else if (asked) live?.checkAble();
      await dropIfStuck();
      if (loading || kind === 'connected') return go(await wake(), where, signal);
      if (!URL.canParse(where)) return void (await wake());
      return go(await begin(load(around.newWire())), where, signal);
    },

    observe(caller: Caller) {
      observedEpoch = hold.observe(caller);
      void db.surely(() => db.run('UPDATE tabs SET refs = ? WHERE id = ? AND refs != ?', lastRef, id, lastRef));
    },

    /** What happens meanwhile is the act's doing, not the person's. */
    async acting<Result>(work: () => Promise<Result>) {
      actedAt = Infinity;
      return work().finally(() => (actedAt = Date.now()));
    },

    attach(agentId?: string) {
      if (agentId !== record.agentId) tellAgent('dropped');
      record = { ...record, agentId };
      save();
      tellAgent('attached');
    },

    note,
    takeNotes: () => notes.splice(0),

    onDownload(download: Download) {
      const others = record.showing.downloads.filter(({ path }) => path !== download.path);
      show({ downloads: [...others, download].slice(-KEPT_DOWNLOADS) });
      if (download.status === 'running') return live?.traffic.begin(download.path);
      note(download.status === 'done' ? `Downloaded ${download.path}` : `The download of ${download.path} failed.`);
      live?.traffic.end(download.path);
    },
  };
}

export type OpenTab = ReturnType<typeof openTab>;
