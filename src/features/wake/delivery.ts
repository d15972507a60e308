/** How a moment reaches an agent: as the reply to its `event.wait`, or else, once it is idle, as a message. */
import { idOf } from '../../contract/caller.ts';
import type { Moment } from '../../contract/moment.ts';
import type { Fields } from '../../contract/registry.ts';
import type { Call } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { createTopic, waitFor } from '../../kernel/topic.ts';
import type { Post } from '../agents/index.ts';
import type { Budget } from './budget.ts';
import type { Funnel } from './funnel.ts';

export function startDelivery({ db, events }: Kernel, funnel: Funnel, budget: Budget, post: Post) {
  const news = createTopic();
  /** The calls under way in which a caller itself waits for, or ends, an agent or a terminal. */
  const heeded = new Set<{ by: string; about: string }>();

  const filterFor = (to: string) => ({
    except: [...heeded].filter(({ by }) => by === to).map(({ about }) => about),
    own: budget.allows(to),
  });

  /** The moments that wait for it, after cutting a new one if that is due. */
  function collect(to: string, takesMessages: boolean, since?: number) {
    return db.transaction(() => {
      const messages = takesMessages ? post.take(to) : [];
      const filter = filterFor(to);
      if ((messages.length > 0 || funnel.isDue(to, filter)) && funnel.cut(to, filter, messages).isOwn) budget.spend(to);
      return funnel.moments(to, since);
    });
  }

  const markTaken = (to: string, moments: Moment[]) => funnel.markTaken(to, moments.at(-1)?.seq ?? 0);

  /** In the transaction that made it possible, so that the agent is never seen at rest with something due. */
  function wakeIfIdle(to: string) {
    if (!post.isIdle(to)) return;
    db.transaction(() => {
      const moments = collect(to, false);
      markTaken(to, moments);
      if (moments.length > 0)
        post.wake(
          to,
          moments.flatMap(({ signals }) => signals),
        );
    });
  }

  function reconsider(to: string) {
    wakeIfIdle(to);
    db.afterCommit(news.publish);
  }
  const reconsiderAll = () =>
    void db.surely(() => {
      post.ids().forEach(wakeIfIdle);
      db.afterCommit(news.publish);
    });

  funnel.onRipe((to) => void db.surely(() => reconsider(to)));
  budget.onRefilled(() => db.afterCommit(reconsiderAll));
  events.derive((change) => change.type === 'agent.changed' && reconsider(change.agent.id));
  events.subscribe(({ type }) => (type === 'control.changed' || type === 'settings.changed') && reconsiderAll());
  reconsiderAll();

  return {
    async poll({ since, timeoutMs }: Fields<'event.wait'>, { caller, signal }: Call) {
      const to = idOf(caller);
      function some() {
        const moments = collect(to, caller.kind === 'agent', since);
        return moments.length > 0 ? moments : undefined;
      }
      const moments = (await post.whileListening(to, () => waitFor(news.subscribe, some, { signal, timeoutMs }))) ?? [];
      // Only once the reply is on its way. A crash before then has the caller ask again, and get the same.
      if (moments.length > 0) setImmediate(() => signal.aborted || void db.surely(() => markTaken(to, moments)));
      return { events: moments, latest: events.latest(), timedOut: moments.length === 0 };
    },

    /** For an action by which the caller learns what became of `id`, so that it is not woken to hear it again. */
    heeding<Input extends { id: string }, Reply>(handler: (input: Input, call: Call) => Reply) {
      return async (input: Input, call: Call): Promise<Awaited<Reply>> => {
        const heed = { by: idOf(call.caller), about: input.id };
        heeded.add(heed);
        try {
          const reply = await handler(input, call);
          void db.surely(() => funnel.retract(heed.about, heed.by));
          return reply;
        } finally {
          heeded.delete(heed);
          void db.surely(() => reconsider(heed.by));
        }
      };
    },
  };
}
