import type { Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { messageActions } from '../../contract/message.ts';
import type { HandlersOf } from '../../kernel/handlers.ts';
import { waitFor } from '../../kernel/topic.ts';
import { messagesOf, wordsOf } from './messages.ts';
import type { Parts } from './parts.ts';
import type { Runs } from './runs.ts';

/** How long a sender waits to hear that an idle agent has taken its message. */
const PATIENCE_MS = 4000;

export function createMessageHandlers(
  { kernel: { db, masker }, records, progress, meter, listening }: Parts,
  runs: Runs,
): HandlersOf<typeof messageActions> {
  /** Stores the message for all of them or for none, and only then delivers. */
  function send(ids: string[], text: string, caller: Caller) {
    const stored = db.transaction(() =>
      ids.map((id) => {
        records.controlled(id, caller);
        // One that is about to be restored takes its messages then.
        const session = runs.restoring.has(id) ? runs.find(id) : runs.sessionOf(id);
        if (records.get(id).condition.phase === 'mute') {
          throw new SkerryError(
            'UNAVAILABLE',
            `${id} gives no signals, so Skerry cannot tell when typing is safe. Type in its terminal.`,
          );
        }
        meter(caller, id);
        const seq = messagesOf(db, id).add(
          caller,
          wordsOf(caller, caller.kind === 'person' ? text : masker.mask(text)),
        );
        records.publish(id, caller);
        return { id, seq, session };
      }),
    );

    return stored.map(async ({ id, seq, session }) => {
      function delivery() {
        const first = messagesOf(db, id).first();
        if (!first || first.seq > seq) return 'delivered';
        const isTaking = first.state === 'handed' || session?.isOpen() || [...listening].some((each) => each.id === id);
        return first.seq === seq && isTaking ? undefined : 'queued';
      }
      session?.deliverSoon();
      return {
        id,
        delivery: (await waitFor(progress.subscribe, delivery, { timeoutMs: PATIENCE_MS })) ?? 'queued',
      } as const;
    });
  }

  return {
    async 'agent.send'({ id, text, now }, { caller }) {
      const [sending] = send([id], text, caller);
      if (now) await runs.find(id)?.interrupt();
      return { delivery: (await sending)?.delivery ?? 'queued' };
    },

    async 'agent.broadcast'({ ids, text }, { caller }) {
      const reachable = records
        .all()
        .filter(
          ({ owner, condition: { phase } }) =>
            phase !== 'exited' && phase !== 'mute' && (caller.kind === 'person' || owner === caller.id),
        );
      return { deliveries: await Promise.all(send([...new Set(ids ?? reachable.map(({ id }) => id))], text, caller)) };
    },

    'agent.queue': ({ id }) => ({ messages: messagesOf(db, records.get(id).id).queued() }),

    'agent.unsend'({ id, seq }, { caller }) {
      const messages = messagesOf(db, records.controlled(id, caller).id);
      const message = messages.queued().find((each) => each.seq === seq);
      if (!message)
        throw new SkerryError('STALE', `Message ${seq} is not queued for ${id}; it may have been delivered.`);
      if (caller.kind !== 'person' && message.sender !== caller.id)
        throw new SkerryError('FORBIDDEN', 'You may take back only your own messages.');
      db.transaction(() => {
        messages.remove(seq);
        records.publish(id, caller);
      });
    },
  };
}
