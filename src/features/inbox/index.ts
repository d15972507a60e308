/**
 * The inbox: everything that waits for the person. An item is open only while its asker waits for it, or, if it was
 * posted, while its asker lives. So none is left dangling; after a restart, askers have a moment to come back to theirs.
 */
import { idOf } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import { DENIED } from '../../contract/refusals.ts';
import type { Call, Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { waitFor } from '../../kernel/topic.ts';
import { askerOf, createItems, itemOf, type Request } from './items.ts';
import { postingHandlers } from './posting.ts';
import { checkAnswer } from './wording.ts';

export type { Request } from './items.ts';
export { titleOf } from './wording.ts';

/** An asker that was cut off is already waiting at the port, so it needs very little time. */
const REJOIN_MS = 3000;

export function startInbox(kernel: Kernel) {
  const { db, events } = kernel;
  const items = createItems(kernel);
  const waiters = new Map<string, number>();
  let stopping = false;

  const list = () => items.open().map(itemOf);

  function withdrawIfDeserted(id: string) {
    if (stopping) return;
    void db.surely(() => {
      const row = items.find(id);
      if (row && row.closedAt === undefined && !row.posted && !waiters.has(id)) items.close(row);
    });
  }

  /** For an asker that is known to be dead, so that nobody answers it in vain. */
  function withdrawAwaited(askerId: string) {
    for (const row of items.open()) if (row.askerId === askerId && !row.posted) items.close(row);
  }

  function withdrawPosted(askerId: string) {
    for (const { id } of items.postedBy(askerId)) {
      // Closing one may have closed the others.
      const row = items.find(id);
      if (row && row.closedAt === undefined) items.close(row);
    }
  }

  /** Resolves to the person's answers. When `signal` aborts, it rejects and the item is withdrawn. */
  async function ask(request: Request, signal: AbortSignal) {
    const id = await db.surely(() => {
      signal.throwIfAborted();
      return items.raise(request);
    });
    waiters.set(id, (waiters.get(id) ?? 0) + 1);
    try {
      return JSON.parse(
        (await waitFor(events.subscribe, () => items.find(id)?.answers, { signal })) ?? '[]',
      ) as string[];
    } finally {
      const others = (waiters.get(id) ?? 1) - 1;
      if (others > 0) waiters.set(id, others);
      else waiters.delete(id);
      withdrawIfDeserted(id);
    }
  }

  /** For what needs the person's yes under every profile, given on the desktop. Throws if they deny it. */
  async function requireConsent(asked: Pick<Request, 'subject' | 'concern'>, { caller, signal }: Omit<Call, 'route'>) {
    const [answer] = await ask({ ...asked, from: askerOf(caller), kind: 'approval', desktopOnly: true }, signal);
    if (answer === 'deny') throw new SkerryError('DENIED', DENIED);
  }

  const postedBy = (askerId: string) =>
    items.postedBy(askerId).flatMap((row) => {
      const answer = row.answers && (JSON.parse(row.answers) as string[]).join('\n');
      return row.closedAt === undefined || answer ? { ...itemOf(row), answer } : [];
    });

  const handlers: Handlers<'inbox'> = {
    ...postingHandlers(kernel, items),
    'inbox.list': ({ mine }, { caller }) => ({ items: mine ? postedBy(idOf(caller)) : list() }),
    'inbox.answer'({ id, answer }, { caller }) {
      const row = items.getOpen(id);
      if (caller.kind === 'person' && caller.device && row.desktopOnly)
        throw new SkerryError('FORBIDDEN', 'A device cannot answer this. Do it on the desktop.');
      items.close(row, checkAnswer(itemOf(row), answer), caller);
    },
  };

  events.derive(
    (change) => (change.type === 'agent.removed' || change.type === 'link.revoked') && withdrawPosted(change.id),
  );
  const inherited = items.open();
  const rejoin = setTimeout(() => inherited.forEach(({ id }) => withdrawIfDeserted(id)), REJOIN_MS);

  return {
    handlers,
    ask,
    requireConsent,
    list,
    withdrawPosted,
    withdrawAwaited,
    /** Also for an item that was closed lately. */
    askerOf: (id: string) => items.find(id)?.asker,
    waitingTitle: items.waitingTitle,
    /** Askers that the shutdown cuts off have not given up, so their items stay for the next daemon. */
    stop() {
      stopping = true;
      clearTimeout(rejoin);
    },
  };
}

export type Inbox = ReturnType<typeof startInbox>;
