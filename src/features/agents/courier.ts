/** Delivers one agent's messages: in order, once each, and never into a dialog or onto the person's draft. */
import type { Log } from '../../platform/log.ts';
import { isCommand, type Message, type Messages } from './messages.ts';
import type { Driver } from './provider.ts';

/** A CLI says that its turn has ended a moment before it is back at its prompt. */
const RECHECK_MS = 50;

/** A person may leave a menu open for long. */
const MENU_RECHECK_MS = 250;

/** A CLI reports a prompt before acting on it, though a busy machine may delay that by seconds. */
const CONFIRM_MS = 10_000;

/** Time for a command to open its dialog, if it has one, before the next message is considered. */
const COMMAND_MS = 500;
/** Without a pause, a fault that lasts would keep the daemon from all else. */
const AFTER_FAULT_MS = 5000;

type Parts = {
  messages: Messages;
  driver: Driver;
  log: Log;
  /** Whether, by all that Skerry knows, the agent is at an input box that nobody is using. */
  isOpen: () => boolean;
  isInMenu: () => Promise<boolean>;
  hasLeftover: () => boolean;
  /** Makes a change to the messages, and tells everyone. On a full disk it waits for room. */
  change: <Result>(write: () => Result) => Promise<Result>;
  /** Asks the person whether to deliver this text again. Aborting withdraws the question. */
  askToRepeat: (text: string, signal: AbortSignal) => Promise<boolean>;
};

export function createCourier({ messages, driver, log, isOpen, isInMenu, hasLeftover, change, askToRepeat }: Parts) {
  let timer: NodeJS.Timeout | undefined;
  let busy = false;
  let question: AbortController | undefined;
  /** An unconfirmed message may still be in the input box. */
  let mayLinger = false;
  let closed = false;

  function after(delayMs: number, work: () => void) {
    clearTimeout(timer);
    if (closed) return;
    timer = setTimeout(() => {
      timer = undefined;
      work();
    }, delayMs);
  }

  function confirm() {
    const message = messages.first();
    if (message?.state !== 'handed') return;
    clearTimeout(timer);
    timer = undefined;
    question?.abort();
    question = undefined;
    mayLinger = false;
    void change(() => messages.remove(message.seq));
  }

  /** Silence does not show that a message was not taken, so only the person can have it repeated. */
  async function onUnconfirmed() {
    const message = messages.first();
    if (message?.state !== 'handed' || !isOpen() || !driver.isAtPrompt()) return poke();
    const { signal } = (question = new AbortController());
    try {
      const repeats = await askToRepeat(message.text, signal);
      if (signal.aborted) return;
      mayLinger = true;
      await change(() => (repeats ? messages.setState(message.seq, 'queued') : messages.remove(message.seq)));
    } catch (error) {
      if (signal.aborted) return;
      onFault(error);
    }
    question = undefined;
    poke();
  }

  const isDue = (seq: number) => !closed && messages.first()?.seq === seq && isOpen() && driver.isAtPrompt();

  async function hand({ seq, text }: Message) {
    busy = true;
    try {
      if (await isInMenu()) return after(MENU_RECHECK_MS, poke);
      // Recorded first, so that a crash cannot make it arrive twice.
      const record = () => (isCommand(text) ? messages.remove(seq) : messages.setState(seq, 'handed'));
      if (!(await change(() => isDue(seq) && record()))) return;
      await driver.deliver(text, hasLeftover() || mayLinger);
      if (isCommand(text)) after(COMMAND_MS, poke);
    } catch (error) {
      onFault(error);
    } finally {
      busy = false;
      poke();
    }
  }

  function onFault(error: unknown) {
    log.error('A message could not be delivered', error);
    after(AFTER_FAULT_MS, poke);
  }

  /** Looks whether something can be delivered now. Harmless at any time. */
  function poke() {
    if (busy || timer || question || closed) return;
    const message = messages.first();
    if (!message || !isOpen()) return;
    if (message.state === 'handed') after(CONFIRM_MS, () => void onUnconfirmed().catch(onFault));
    else if (driver.isAtPrompt()) void hand(message);
    else after(RECHECK_MS, poke);
  }

  function close() {
    closed = true;
    question?.abort();
    clearTimeout(timer);
  }

  return { poke, confirm, close };
}
