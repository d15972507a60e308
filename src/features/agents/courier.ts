/** Delivers one agent's messages: in order, once each, and never into a dialog or onto the person's draft. */
import type { Log } from '../../platform/log.ts';
import { isCommand, type Message, type Messages } from './messages.ts';
import type { Driver } from './provider.ts';

/** A CLI says that its turn has ended a moment before it is back at its prompt. */
const RECHECK_MS = 50;

/**
 * A CLI reports a prompt before acting on it, and keeps trying through a restart of the daemon.
 * So one that is still at its prompt after this long did not take the message.
 */
const CONFIRM_MS = 5000;
const MAX_ATTEMPTS = 3;

/** Time for a command to open its dialog, if it has one, before the next message is considered. */
const COMMAND_MS = 500;

type Parts = {
  messages: Messages;
  driver: Driver;
  log: Log;
  /** Whether, by all that Skerry knows, the agent is at an input box that nobody is using. */
  isOpen: () => boolean;
  hasLeftover: () => boolean;
  /** Makes a change to the messages, and tells everyone. */
  change: (write: () => void) => void;
  onGiveUp: () => void;
};

export function createCourier({ messages, driver, log, isOpen, hasLeftover, change, onGiveUp }: Parts) {
  let timer: NodeJS.Timeout | undefined;
  let busy = false;
  let attempts = 0;
  let closed = false;

  function after(delayMs: number, work: () => void) {
    clearTimeout(timer);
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
    attempts = 0;
    change(() => messages.remove(message.seq));
  }

  function onUnconfirmed() {
    const message = messages.first();
    if (message?.state === 'handed' && isOpen() && driver.isAtPrompt()) {
      change(() => messages.setState(message.seq, 'queued'));
      attempts = Math.max(attempts, 1);
      if (attempts >= MAX_ATTEMPTS) {
        attempts = 1;
        onGiveUp();
      }
    }
    poke();
  }

  async function hand({ seq, text }: Message) {
    busy = true;
    try {
      // Recorded first: after a crash, a message is typed again only once it is known not to have arrived.
      change(() => (isCommand(text) ? messages.remove(seq) : messages.setState(seq, 'handed')));
      await driver.deliver(text, hasLeftover() || attempts > 0);
      if (isCommand(text) && !closed) after(COMMAND_MS, poke);
      else if (messages.first()?.seq === seq) attempts++;
    } finally {
      busy = false;
      poke();
    }
  }

  /** Looks whether something can be delivered now. Harmless at any time. */
  function poke() {
    if (busy || timer || closed) return;
    const message = messages.first();
    if (!message || !isOpen()) return;
    if (message.state === 'handed') after(CONFIRM_MS, onUnconfirmed);
    else if (driver.isAtPrompt())
      hand(message).catch((error: unknown) => log.error('A message could not be typed', error));
    else after(RECHECK_MS, poke);
  }

  function close() {
    closed = true;
    clearTimeout(timer);
  }

  return { poke, confirm, close };
}
