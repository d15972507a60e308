/** What an agent is doing, from structured signals alone. Signals may come late, twice or out of order. */
import type { Agent } from '../../contract/agent.ts';
import { HUNG_UP } from '../../contract/keeper.ts';

export type Condition =
  | { phase: 'starting' }
  /** It runs, and gives no signals. */
  | { phase: 'mute' }
  /** At a dialog that can be answered only in its terminal. */
  | { phase: 'dialog'; reason: string }
  /** `leftover`: the turn was cut short, which can leave its prompt in the input box. */
  | { phase: 'idle'; background?: number; leftover?: true }
  | { phase: 'working'; step?: string }
  /** The turn failed, and the CLI is back at its prompt. */
  | { phase: 'errored'; error: string }
  | { phase: 'limited'; resetsAt?: number; snoozed?: true }
  /** `closed` is for one that was ended on purpose, and `reason` says why one could not be restored. */
  | { phase: 'exited'; exitCode?: number; closed?: true; reason?: string };

export type Signal =
  /** It has announced its start, or a new conversation. */
  | { type: 'ready' }
  /** It should have announced its start by now. */
  | { type: 'silent' }
  | { type: 'prompted' }
  | { type: 'working'; step?: string }
  | { type: 'dialog'; reason: string }
  | { type: 'turnEnded'; reply?: string; background?: number }
  | { type: 'turnFailed'; error: string }
  /** A usage limit has ended its turn. */
  | { type: 'limited'; resetsAt?: number }
  /** Some CLIs say only later when that limit resets. */
  | { type: 'resetKnown'; resetsAt: number }
  /** It is at its prompt, whether or not it said that a turn ended. */
  | { type: 'atPrompt' }
  | { type: 'exited'; exitCode?: number; closed?: true };

const FIRST_RUN = 'It has not started yet, so it is probably at a sign-in or folder-trust dialog';

export const isAtPrompt = ({ phase }: Condition) => phase === 'idle' || phase === 'errored' || phase === 'limited';

export function nextCondition(now: Condition, signal: Signal): Condition {
  if (now.phase === 'exited' || (now.phase === 'mute' && signal.type !== 'exited')) return now;
  switch (signal.type) {
    case 'ready':
      return now.phase === 'working' ? now : { phase: 'idle' };
    case 'silent':
      return now.phase === 'starting' ? { phase: 'dialog', reason: FIRST_RUN } : now;
    case 'prompted':
      return { phase: 'working' };
    case 'working':
      return { phase: 'working', step: signal.step ?? (now.phase === 'working' ? now.step : undefined) };
    case 'dialog':
      return { phase: 'dialog', reason: signal.reason };
    case 'turnEnded':
      return { phase: 'idle', background: signal.background || undefined };
    case 'turnFailed':
      return { phase: 'errored', error: signal.error };
    case 'limited':
      return now.phase === 'limited'
        ? { ...now, resetsAt: signal.resetsAt ?? now.resetsAt }
        : { phase: 'limited', resetsAt: signal.resetsAt };
    case 'resetKnown':
      return now.phase === 'limited' ? { ...now, resetsAt: signal.resetsAt } : now;
    case 'atPrompt':
      return isAtPrompt(now) ? now : { phase: 'idle', leftover: true };
    case 'exited':
      return { phase: 'exited', exitCode: signal.exitCode, closed: signal.closed };
  }
}

type Shown = Pick<Agent, 'status' | 'detail' | 'resetsAt' | 'snoozed'>;

function endOf({ exitCode, closed, reason }: Extract<Condition, { phase: 'exited' }>): Shown {
  if (reason) return { status: 'failed', detail: reason };
  if (closed || exitCode === 0 || exitCode === HUNG_UP) return { status: 'done' };
  if (exitCode === undefined) return { status: 'unknown', detail: 'It ended while Skerry was not running' };
  return { status: 'failed', detail: `It exited with ${exitCode}` };
}

/** `waitingFor` is the title of its oldest open inbox item, and `away` says why its environment is not ready or in reach. */
export function statusOf(condition: Condition, waitingFor?: string, away?: string): Shown {
  if (waitingFor !== undefined && condition.phase !== 'exited' && condition.phase !== 'dialog')
    return { status: 'needs-you', detail: waitingFor };
  if (away !== undefined && condition.phase !== 'exited')
    return { status: condition.phase === 'starting' ? 'starting' : 'unknown', detail: away };
  switch (condition.phase) {
    case 'starting':
      return { status: 'starting' };
    case 'dialog':
      return { status: 'needs-you', detail: condition.reason };
    case 'idle':
      return { status: 'idle', detail: condition.background ? 'It left work running in the background' : undefined };
    case 'working':
      return { status: 'working', detail: condition.step };
    case 'mute':
      return { status: 'unknown', detail: 'This CLI gives Skerry no signals' };
    case 'limited':
      return {
        status: 'limited',
        detail: 'It has reached a usage limit',
        resetsAt: condition.resetsAt,
        snoozed: condition.snoozed,
      };
    case 'errored':
      return { status: 'failed', detail: condition.error };
    case 'exited':
      return endOf(condition);
  }
}
