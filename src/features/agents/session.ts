import { appendFile } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Request } from '../inbox/index.ts';
import { withoutReports } from '../terminals/index.ts';
import { isAtPrompt, nextCondition, type Signal } from './condition.ts';
import { followed, transcriptOf, withinBounds } from './confinement.ts';
import { createCourier } from './courier.ts';
import { afterPrompt, afterTyping, UNKNOWN_DRAFT, type Draft } from './draft.ts';
import { messagesOf } from './messages.ts';
import type { Parts } from './parts.ts';
import type { Host, Memo } from './provider.ts';
import { outpostOf } from './remote.ts';
import { createSnooze } from './snooze.ts';
import { startIsOverdue } from './start-watch.ts';

/** We may learn only this much later that an interrupt has brought it to its prompt. */
const INTERRUPT_MS = 1000;

const AFTER_LIMIT = 'The usage limit has reset. Continue where you left off.';

const REPEAT = 'Send it again';

/** One running agent in this daemon: joins its driver, its status, its draft and its messages. */
export function startSession(id: string, parts: Parts) {
  const { kernel, records, inbox, guard, terminals, providers, limits, transcripts, environments, progress } = parts;
  const { db, events, callers, keeper, control, log } = kernel;
  const current = () => records.get(id);
  const { terminalId, provider, endpoint, hasDraft, memo, condition: initial } = current();
  const outpost = memo.mirror === undefined ? undefined : outpostOf(parts, id);
  const isAway = () => environments.find(id)?.waiting !== undefined;
  const messages = messagesOf(db, id);
  const life = new AbortController();
  let dialog: { reason: string; controller: AbortController } | undefined;
  let interruptedAt = 0;
  let isStartWatched = false;
  /** What a full disk holds back: the signals that are not stored yet, and the driver's notes. */
  let unstored = 0;
  let notes: Memo = {};
  /** 1 inside the transaction of one of those signals, where it already counts. */
  let beingStored = 0;
  let draft: Draft = hasDraft ? UNKNOWN_DRAFT : undefined;

  const ask = (request: Omit<Request, 'from'>, signal: AbortSignal) =>
    inbox.ask({ ...request, from: { kind: 'agent', id, name: current().title } }, signal);

  function setDraft(next: Draft) {
    const changed = Boolean(next) !== Boolean(draft);
    draft = next;
    if (changed) void db.surely(() => records.update(id, { hasDraft: Boolean(next) }));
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

  function store(signal: Signal) {
    const before = current().condition;
    const condition = nextCondition(before, signal);
    if (signal.type === 'turnEnded') records.setReply(id, signal.reply ?? '');
    if (signal.type === 'turnFailed') records.setReply(id, signal.error);
    if (!isDeepStrictEqual(condition, before)) records.update(id, { condition });

    const hasFinished =
      signal.type === 'turnEnded' && !signal.background && (before.phase !== 'idle' || before.background);
    if (hasFinished) events.record({ type: 'agent.finished', id }, undefined, () => undefined);
  }

  function report(given: Signal) {
    if (life.signal.aborted) return;
    const signal =
      given.type === 'limited' ? { ...given, resetsAt: given.resetsAt ?? limits.resetOf(provider) } : given;
    // The person's own prompt says nothing of a message.
    const confirms = signal.type === 'prompted' && !draft?.submitted;
    if (signal.type === 'prompted') {
      interruptedAt = 0;
      setDraft(afterPrompt(draft));
    }
    unstored++;
    void db.surely(() => {
      beingStored = 1;
      try {
        store(signal);
      } finally {
        beingStored = 0;
      }
      if (confirms) courier?.confirm();
      db.afterCommit(() => onStored(signal));
    });
  }

  function onStored(signal: Signal) {
    unstored--;
    if (life.signal.aborted) return;
    const { condition } = current();
    showDialog(condition.phase === 'dialog' ? condition.reason : undefined);
    // A message that was on its way when Stop all came, or a background task, can still begin a turn.
    if (signal.type === 'prompted' && control.stopped()) void interrupt();
    deliverSoon();
  }

  const host: Host = {
    get cwd() {
      return current().cwd;
    },
    report,
    reportUsage: (usage) => void db.surely(() => records.update(id, { usage: { ...current().usage, ...usage } })),
    reportLimits(windows) {
      // An endpoint's limits are not those of the person's account.
      if (endpoint === undefined) limits.report(provider, windows);
      const resetsAt = limits.resetOf(provider);
      if (resetsAt) report({ type: 'resetKnown', resetsAt });
    },
    transcribe: (happenings) => transcripts.append(current(), happenings),
    profile: () => current().profile,
    setProfile(profile) {
      records.update(id, { profile });
      callers.amend({ id, name: current().title, profile });
    },
    memo: () => ({ ...current().memo, ...notes, transcript: transcriptOf(current()) }),
    remember(given) {
      const more = given.transcript && current().sandbox ? { ...given, transcript: followed(given.transcript) } : given;
      notes = { ...notes, ...more };
      void db.surely(() => records.update(id, { memo: { ...current().memo, ...more } }));
      if (more.transcript)
        outpost?.follow(more.transcript).catch((error: unknown) => log.error(`${id} has no transcript`, error));
    },
    async permit(call, { key, signal }) {
      await parts.pauses.get(id);
      const there = await outpost?.judge(call.deeds);
      const { title: name, profile, cwd } = current();
      const from = { kind: 'agent', id, name, profile, cwd: environments.placeOf(id, cwd) } as const;
      const subject = () => withinBounds(call.subject(there && ((path) => there.contents[path])), current());
      return guard.pass({ ...call, subject, key, from, judgement: there?.judgement }, signal);
    },
    ask: (questions, { key, signal }) =>
      ask({ kind: 'question', subject: { type: 'questions', questions }, key }, signal),
    type: (keys) => terminals.write(terminalId, keys),
    append: outpost?.append ?? appendFile,
  };

  const driver = providers.find(provider)?.drive?.(host);

  /** Whether, by all that Skerry knows, it could take a message now. */
  function isOpen() {
    const { condition } = current();
    const isHeld = control.stopped() !== undefined || (condition.phase === 'limited' && condition.snoozed);
    return (
      unstored === beingStored && isAtPrompt(condition) && !isHeld && !isAway() && (!draft || driver?.keyless === true)
    );
  }

  const change = <Result>(write: () => Result) =>
    db.surely(() => {
      const result = write();
      records.publish(id);
      db.afterCommit(progress.publish);
      return result;
    });

  async function isInMenu() {
    if (!driver?.hidesCursorInMenus) return false;
    const live = await terminals.live(terminalId).catch(() => undefined);
    return (await live?.look(({ core }) => core.coreService.isCursorHidden).catch(() => undefined)) ?? true;
  }

  async function askToRepeat(text: string, signal: AbortSignal) {
    const prompt = `It did not confirm this message, but may have taken it. Look at its terminal. Send it again?\n\n${text}`;
    const questions = [{ prompt, options: [{ label: REPEAT }, { label: 'Drop it' }], multiple: false }];
    const [answer] = await ask({ kind: 'question', subject: { type: 'questions', questions } }, signal);
    return answer === REPEAT;
  }

  const courier =
    driver &&
    createCourier({
      messages,
      driver,
      log,
      change,
      isOpen,
      hasLeftover: () => 'leftover' in current().condition,
      isInMenu,
      askToRepeat,
    });

  const snooze = createSnooze(current, () => {
    void change(() => {
      // On a full disk this runs later, when the agent may have ended or gone on.
      if (records.find(id)?.condition.phase !== 'limited') return;
      if (!messages.first()) messages.add({ kind: 'person' }, AFTER_LIMIT);
      records.update(id, { condition: { phase: 'idle' } });
    }).then(deliverSoon);
  });

  function deliverSoon() {
    if (life.signal.aborted) return;
    snooze.update();
    courier?.poke();
  }

  /** At the prompt there is nothing to stop, and the key would mean something else. */
  async function interrupt() {
    if (current().condition.phase !== 'working' || Date.now() - interruptedAt < INTERRUPT_MS) return;
    interruptedAt = Date.now();
    await driver?.interrupt();
  }

  /** The CLI starts only once its environment is ready. */
  function watchStart(isLate: boolean) {
    if (isStartWatched || current().condition.phase !== 'starting' || isAway()) return;
    isStartWatched = true;
    startIsOverdue(keeper, terminalId, life.signal, isLate).then(
      () => report({ type: 'silent' }),
      () => undefined,
    );
  }

  if (control.stopped()) void interrupt();
  if (initial.phase === 'dialog') showDialog(initial.reason);
  watchStart(false);
  deliverSoon();

  return {
    driver,
    isOpen,
    deliverSoon,
    interrupt,
    onEnvironment() {
      watchStart(true);
      deliverSoon();
    },
    /** Keys that answer a dialog are no draft. */
    onTyping(keys: string) {
      driver?.onTyping?.(keys);
      const { phase } = current().condition;
      if (!driver || driver.keyless || phase === 'dialog' || phase === 'starting' || driver.isAtDialog()) return;
      setDraft(afterTyping(draft, withoutReports(keys)));
      deliverSoon();
    },
    close() {
      life.abort();
      dialog?.controller.abort();
      snooze.close();
      courier?.close();
      driver?.close();
    },
  };
}

export type Session = ReturnType<typeof startSession>;
