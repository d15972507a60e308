/** A view's part in telling the person. The daemon knows what every view is showing, and picks the one that speaks. */
import type { Notice } from '../../contract/attention.ts';
import type { Event } from '../../contract/event.ts';
import type { Session } from '../session/session.ts';
import logo from '../ui/logo.svg';
import { chime } from './chime.ts';
import { showInTab } from './tab.ts';
import { countWaiting } from './waiting.ts';

export type Sight = {
  /** The agents that can be read in this view now. */
  inSight: () => string[];
  /** Hears when that may have changed, for a reason other than the workspace. */
  onMove: (listener: () => void) => () => void;
  visit: (id: string) => void;
};

/** Returns the function that stops attending. */
export function attend({ store, call, onEvent }: Session, { inSight, onMove, visit }: Sight) {
  const view = crypto.randomUUID();
  const unseen = new Map<string, { reason: Notice['reason']; shown?: Notification }>();
  const stopped = new AbortController();
  let last = { report: '', call: new AbortController(), tab: '' };

  function report() {
    const input = {
      view,
      looking: document.hasFocus() && !document.hidden ? ['home', ...inSight()] : [],
      mayNotify: 'Notification' in window && Notification.permission === 'granted',
      // A browser keeps a page silent until it has been used.
      maySound: navigator.userActivation.hasBeenActive,
    };
    const text = store.getState().reach === 'online' ? JSON.stringify(input) : '';
    if (text === last.report) return;
    const before = last.call;
    last = { ...last, report: text, call: new AbortController() };
    // It ends only by being replaced, or with the connection. The new one starts first, so this view is never absent.
    if (text) call('attention.attend', input, last.call.signal).catch(() => undefined);
    before.abort();
  }

  function updateTab() {
    const count = (reason: Notice['reason']) => [...unseen.values()].filter((each) => each.reason === reason).length;
    const waiting = countWaiting(store.getState().workspace);
    const counts = { 'needs-you': waiting, failed: count('failed'), finished: count('finished') };
    if (JSON.stringify(counts) !== last.tab) showInTab(counts);
    last.tab = JSON.stringify(counts);
  }

  function settle(about: string) {
    unseen.get(about)?.shown?.close();
    unseen.delete(about);
  }

  function notify({ about, title, text }: Notice) {
    const shown = new Notification(title, { body: text, icon: logo, silent: true });
    shown.addEventListener('click', () => {
      focus();
      visit(about);
    });
    return shown;
  }

  function hear(event: Event) {
    if (event.type === 'attention.settled') settle(event.about);
    if (event.type === 'attention.raised') {
      const { notice } = event;
      settle(notice.about);
      unseen.set(notice.about, { reason: notice.reason, shown: notice.notifier === view ? notify(notice) : undefined });
      if (notice.sounder === view) chime(notice.reason);
    }
    updateTab();
  }

  function refresh() {
    report();
    // The daemon forgets what is unseen when it restarts.
    if (document.hasFocus()) inSight().forEach(settle);
    updateTab();
  }

  for (const type of ['focus', 'blur', 'visibilitychange', 'pointerup', 'keyup'])
    addEventListener(type, refresh, { signal: stopped.signal });
  const stops = [
    store.subscribe(refresh),
    onMove(refresh),
    onEvent(hear),
    () => stopped.abort(),
    () => last.call.abort(),
  ];
  refresh();
  return () => stops.forEach((stop) => stop());
}
