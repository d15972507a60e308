import type { Kernel } from '../../kernel/kernel.ts';
import type { Inbox, Request } from '../inbox/index.ts';
import { withoutReports, type TerminalsFeature } from '../terminals/index.ts';
import { nextActivity, type Signal } from './activity.ts';
import { createCourier } from './courier.ts';
import { afterPrompt, afterTyping, UNKNOWN_DRAFT, type Draft } from './draft.ts';
import { messagesOf } from './messages.ts';
import type { Host, Provider } from './provider.ts';
import type { Records } from './records.ts';
import { startIsOverdue } from './start-watch.ts';

export type SessionParts = {
  kernel: Kernel;
  records: Records;
  inbox: Inbox;
  terminals: TerminalsFeature;
  onProgress: () => void;
};

/** One running agent in this daemon: joins its driver, its status, its draft and its messages. */
export function startSession(
  id: string,
  provider: Provider,
  { kernel, records, inbox, terminals, onProgress }: SessionParts,
) {
  const { db, events, callers, keeper, log } = kernel;
  const { terminalId, cwd, hasDraft, activity: initial } = records.get(id);
  const current = () => records.get(id);
  const messages = messagesOf(db, id);
  const life = new AbortController();
  let dialog: { reason: string; controller: AbortController } | undefined;
  let draft: Draft = hasDraft ? UNKNOWN_DRAFT : undefined;

  const ask = (request: Omit<Request, 'from'>, signal: AbortSignal) =>
    inbox.ask({ ...request, from: { kind: 'agent', id, name: current().title } }, signal);

  function setDraft(next: Draft) {
    const changed = Boolean(next) !== Boolean(draft);
    draft = next;
    if (changed) records.update(id, { hasDraft: Boolean(next) });
  }

  /** A dialog that only its terminal can answer is in the inbox for as long as it is open. */
  function showDialog(reason: string | undefined) {
    if (reason === dialog?.reason) return;
    dialog?.controller.abort();
    dialog = reason === undefined ? undefined : { reason, controller: new AbortController() };
    if (!dialog) return;
    const subject = { type: 'text', lead: 'Waits for you in its terminal', text: `${dialog.reason}.` } as const;
    // It is never answered, only withdrawn, which rejects.
    ask({ kind: 'task', subject, key: 'dialog' }, dialog.controller.signal).catch(() => undefined);
  }

  function report(signal: Signal) {
    if (life.signal.aborted) return;
    db.transaction(() => {
      const before = current().activity;
      const activity = nextActivity(before, signal);
      if (signal.type === 'turnEnded' || signal.type === 'turnFailed')
        records.setReply(id, signal.type === 'turnEnded' ? (signal.reply ?? '') : signal.error);
      records.update(id, { activity });
      showDialog(activity.phase === 'dialog' ? activity.reason : undefined);
      if (signal.type === 'turnEnded' && !signal.background && before.phase !== 'idle')
        events.record({ type: 'agent.finished', id }, undefined, () => undefined);
      if (signal.type === 'prompted') {
        setDraft(afterPrompt(draft));
        courier.confirm();
      }
    });
    courier.poke();
  }

  const host: Host = {
    cwd,
    report,
    profile: () => current().profile,
    setProfile(profile) {
      records.update(id, { profile });
      callers.amend({ id, name: current().title, profile });
    },
    memo: () => current().memo,
    remember: (memo) => records.update(id, { memo: { ...current().memo, ...memo } }),
    ask: (request, signal) =>
      ask({ ...request, kind: request.subject.type === 'questions' ? 'question' : 'approval' }, signal),
    type: (keys) => terminals.write(terminalId, keys),
  };

  const driver = provider.drive(host);

  const courier = createCourier({
    messages,
    driver,
    log,
    opening() {
      const { activity } = current();
      const atPrompt = activity.phase === 'idle' || activity.phase === 'errored';
      return atPrompt && !draft ? { leftover: activity.phase === 'idle' && activity.leftover === true } : undefined;
    },
    change(write) {
      db.transaction(() => {
        write();
        records.publish(id);
      });
      db.afterCommit(onProgress);
    },
    // What it would not take is now in its input box, where the person can deal with it.
    onGiveUp: () => setDraft(UNKNOWN_DRAFT),
  });

  if (initial.phase === 'dialog') showDialog(initial.reason);
  if (initial.phase === 'starting') {
    startIsOverdue(keeper, terminalId, life.signal).then(
      () => report({ type: 'silent' }),
      () => undefined,
    );
  }
  courier.poke();

  return {
    driver,
    messages,
    deliverSoon: courier.poke,
    /** Keys that answer a dialog are no draft. */
    onTyping(keys: string) {
      const { phase } = current().activity;
      if (phase === 'dialog' || phase === 'starting' || driver.isAtDialog()) return;
      setDraft(afterTyping(draft, withoutReports(keys)));
      courier.poke();
    },
    close() {
      life.abort();
      dialog?.controller.abort();
      courier.close();
      driver.close();
    },
  };
}

export type Session = ReturnType<typeof startSession>;
