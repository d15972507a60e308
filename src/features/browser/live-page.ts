/** A tab while it is loaded: what it shows, and the one way to wait for it, which nothing a page does can hold up. */
import type { Dialog as PageDialog, FileChooser } from 'playwright-core';
import { REPORT_BINDING, type Report } from '../../contract/browser-page.ts';
import type { Dialog } from '../../contract/browser.ts';
import { messageOf, SkerryError } from '../../contract/errors.ts';
import { createTopic, waitFor } from '../../kernel/topic.ts';
import { createDocuments } from './documents.ts';
import { keepLogs } from './logs.ts';
import { pageOn } from './playwright.ts';
import { watchTraffic } from './traffic.ts';
import type { Wire } from './wire.ts';

/** A page that says nothing for this long is taken to be hung. */
const ANSWER_MS = 6000;
const ATTACH_MS = 20_000;
const MAX_DIALOG_CHARS = 2000;

type Obstacle = 'dialog' | 'closed' | 'lost' | 'crashed' | 'navigating' | 'silent';

/** The page cannot answer now. */
export class Unanswered extends SkerryError {
  readonly obstacle: Obstacle;

  constructor(obstacle: Obstacle, { type, message }: Partial<Dialog> = {}) {
    const reload = 'A navigate step with "reload" brings it back.';
    const messages = {
      dialog: `A dialog (${type}) is open: ${JSON.stringify(message)}. Answer it with a dialog step.`,
      closed: 'The tab has closed.',
      lost: 'The browser went away. Look again, and the tab is loaded anew.',
      crashed: `The page has crashed. ${reload}`,
      navigating: 'The server has not answered yet. Look again later, or navigate elsewhere.',
      silent: `The page does not respond. ${reload}`,
    };
    super(obstacle === 'dialog' ? 'BUSY' : 'UNAVAILABLE', messages[obstacle]);
    this.obstacle = obstacle;
  }
}

export type Host = {
  /** It is a tab of the person's browser. */
  hasWindow: boolean;
  scratch: string;
  nextRef(): string;
  note(text: string): void;
  onAddress(url: string): void;
  onReport(report: Report): void;
  /** Its loading, its dialog or its health has changed. */
  onChange(): void;
};

export async function openPage(wire: Wire, host: Host) {
  const news = createTopic();
  const traffic = watchTraffic(wire, news.publish);
  const documents = createDocuments(wire, host.hasWindow, host.nextRef);
  let dialog: PageDialog | undefined;
  let chooser: FileChooser | undefined;
  let crashed = false;

  /** Makes a change that someone may be waiting for. */
  function update(change: () => unknown) {
    change();
    news.publish();
  }
  const setDialog = (now?: PageDialog) => update(() => (dialog = now));
  const setChooser = (now?: FileChooser) => update(() => (chooser = now));

  // The script reports the title, and the person's own input.
  const greet = () => void documents.top().catch(() => undefined);
  wire.on('Page.domContentEventFired', (_, sessionId) => sessionId === undefined && greet());
  wire.on(
    'Runtime.bindingCalled',
    ({ name, payload }) => name === REPORT_BINDING && host.onReport(JSON.parse(payload) as Report),
  );
  wire.on('Page.frameNavigated', ({ frame }) => {
    if (frame.id !== wire.targetId) return;
    [chooser, crashed] = [undefined, false];
    host.onAddress(frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? ''));
  });
  wire.on('Page.navigatedWithinDocument', ({ frameId, url }) => frameId === wire.targetId && host.onAddress(url));
  wire.on('Inspector.targetCrashed', (_, sessionId) => update(() => (crashed ||= sessionId === undefined)));
  wire.on('Page.javascriptDialogClosed', () => setDialog());
  wire.on(
    'Page.windowOpen',
    () => host.hasWindow && host.note("It opened another tab in the person's browser, which is not attached."),
  );
  wire.onEnd(() => news.publish());
  wire.tell('Emulation.setFocusEmulationEnabled', { enabled: true });

  const page = await pageOn(wire, host.scratch, ATTACH_MS).catch((error: unknown) => {
    throw new SkerryError('UNAVAILABLE', `The tab could not be reached: ${messageOf(error).split('\n')[0]}`);
  });
  page.on('dialog', setDialog);
  news.subscribe(host.onChange);
  greet();

  if (!host.hasWindow) page.on('filechooser', setChooser);

  function question(): Dialog | undefined {
    if (!dialog) return chooser && { type: 'file', message: 'The page asks for a file.' };
    return {
      type: dialog.type(),
      message: dialog.message().slice(0, MAX_DIALOG_CHARS),
      answer: dialog.defaultValue().slice(0, MAX_DIALOG_CHARS) || undefined,
    };
  }

  function checkAble() {
    const obstacle = wire.ending() ?? (crashed ? 'crashed' : dialog && 'dialog');
    if (obstacle) throw new Unanswered(obstacle, question());
  }

  /** Waits until `check` finds something or the time runs out, and throws as soon as the page cannot go on. */
  function until<Found>(check: () => Found | undefined, timeoutMs: number, signal?: AbortSignal) {
    function checked() {
      const found = check();
      if (found === undefined) checkAble();
      return found;
    }
    return waitFor(news.subscribe, checked, { timeoutMs, signal });
  }

  async function answer<Value>(work: Promise<Value>, timeoutMs = ANSWER_MS, signal?: AbortSignal) {
    let isSettled: true | undefined;
    // Work also ends when its page goes, which is no answer.
    const settle = () => update(() => (isSettled = wire.ending() || crashed ? undefined : true));
    work.then(settle, settle);
    if (await until(() => isSettled, timeoutMs, signal)) return work;
    throw new Unanswered(traffic.isNavigating() ? 'navigating' : 'silent');
  }

  return {
    wire,
    page,
    hasWindow: host.hasWindow,
    documents,
    traffic,
    logs: keepLogs(wire),
    question,
    checkAble,
    until,
    answer,
    isCrashed: () => crashed,
    dialog: () => dialog,
    chooser: () => chooser,
    closeDialog: () => setDialog(),
    closeChooser: () => setChooser(),
    /** In the person's browser, a file chooser is ours only while an agent acts. Returns the way to stop. */
    catchChoosers() {
      if (host.hasWindow) page.on('filechooser', setChooser);
      return () => void (host.hasWindow && page.off('filechooser', setChooser));
    },
  };
}

export type LivePage = Awaited<ReturnType<typeof openPage>>;
