import { idOf, type Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { waitFor, type Subscribe } from '../../kernel/topic.ts';
import type { TerminalsFeature } from '../terminals/index.ts';
import { findCli } from './discovery.ts';
import { messagesOf, wordsOf } from './messages.ts';
import { providers } from './providers/index.ts';
import type { Records } from './records.ts';
import type { Session } from './session.ts';

/** How long a sender waits to hear that an idle agent has taken its message, and an interrupter that the turn has stopped. */
const PATIENCE_MS = 4000;

type Parts = {
  kernel: Kernel;
  records: Records;
  terminals: TerminalsFeature;
  sessions: Map<string, Session>;
  /** Fires whenever an agent's status or messages may have changed. */
  progress: Subscribe;
  close: (id: string) => Promise<void>;
};

export function createHandlers({
  kernel,
  records,
  terminals,
  sessions,
  progress,
  close,
}: Parts): Omit<Handlers<'agent' | 'provider'>, 'agent.launch'> {
  const { db, callers } = kernel;

  function controlled(id: string, caller: Caller) {
    const record = records.get(id);
    if (caller.kind === 'person' || record.owner === caller.id) return record;
    throw new SkerryError('FORBIDDEN', `You did not launch ${id}, so you may only read it.`);
  }

  function sessionOf(id: string) {
    const session = sessions.get(id);
    if (!session) throw new SkerryError('STALE', `${id} has ended. Launch a new agent.`);
    return session;
  }

  /** Nothing more will happen until someone acts. */
  function isSettled(id: string) {
    const record = records.get(id);
    const { status, running } = records.agentOf(record);
    if (!running || status === 'needs-you') return true;
    return status !== 'starting' && status !== 'working' && (record.hasDraft || !messagesOf(db, id).first());
  }

  return {
    'agent.list': () => ({ agents: records.all().map(records.agentOf) }),

    async 'agent.send'({ id, text }, { caller }) {
      const session = sessionOf(controlled(id, caller).id);
      const seq = db.transaction(() => {
        const added = session.messages.add(caller, wordsOf(caller, text));
        records.publish(id, caller);
        return added;
      });
      session.deliverSoon();

      function delivery() {
        const first = session.messages.first();
        if (!first || first.seq > seq) return 'delivered';
        const { activity, hasDraft } = records.get(id);
        const isNext =
          first.seq === seq &&
          (first.state === 'handed' || (!hasDraft && (activity.phase === 'idle' || activity.phase === 'errored')));
        return isNext ? undefined : 'queued';
      }
      return { delivery: (await waitFor(progress, delivery, { timeoutMs: PATIENCE_MS })) ?? 'queued' };
    },

    async 'agent.wait'({ id, timeoutMs }, { signal }) {
      const settled = await waitFor(progress, () => isSettled(id) || undefined, { signal, timeoutMs });
      const { status, detail } = records.agentOf(records.get(id));
      return { status, detail, timedOut: !settled };
    },

    'agent.result': ({ id }) => ({ text: records.reply(records.get(id).id) }),

    async 'agent.interrupt'({ id }, { caller }) {
      const { driver } = sessionOf(controlled(id, caller).id);
      // At the prompt there is nothing to stop, and the key would mean something else.
      const isInTurn = () => records.get(id).activity.phase === 'working';
      if (!isInTurn()) return;
      await driver.interrupt();
      await waitFor(progress, () => !isInTurn() || undefined, { timeoutMs: PATIENCE_MS });
    },

    'agent.rename'({ id, title }, { caller }) {
      const { profile } = controlled(id, caller);
      records.update(id, { title }, caller);
      callers.amend({ id, name: title, profile });
    },

    'agent.close': ({ id }, { caller }) => close(controlled(id, caller).id),

    async 'agent.remove'({ id }, { caller }) {
      const { terminalId } = controlled(id, caller);
      await close(id);
      await terminals.remove(terminalId, caller, () => records.remove(id, caller));
    },

    'agent.signal': async ({ payload, key }, { caller, signal }) => ({
      reply: await sessionOf(idOf(caller)).driver.receive(payload, { key, signal }),
    }),

    async 'provider.list'({ env: given }, { caller }) {
      const env = await terminals.environmentFor(caller, given);
      return {
        providers: providers.map((each) => ({
          id: each.id,
          name: each.name,
          install: each.install,
          path: findCli(each, env),
          profiles: ['plan', 'ask'],
        })),
      };
    },
  };
}
