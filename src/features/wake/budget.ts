/**
 * Stops agents from waking each other for ever. An agent and all that descend from it share a count of wakes,
 * which starts over whenever the person speaks to one of them.
 */
import { idOf, isRun, nameOf, type Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { createTopic } from '../../kernel/topic.ts';
import type { Inbox } from '../inbox/index.ts';
import type { SettingsFeature } from '../settings/index.ts';
import type { Perception } from './perception.ts';

const GO_ON = 'Let them go on';

type Row = { id: string; wakes: number; at: number };

export function createBudget(
  { db, events, callers, log }: Kernel,
  inbox: Inbox,
  settings: SettingsFeature,
  { familyOf, titleOf }: Perception,
) {
  const refilled = createTopic();
  const asking = new Map<string, AbortController>();

  const spent = (family: string) =>
    db.get<Row>('SELECT * FROM budgets WHERE id = ? AND wakes >= ?', family, settings.current().wakeBudget);

  function refill(family: string) {
    asking.get(family)?.abort();
    asking.delete(family);
    if (db.run('DELETE FROM budgets WHERE id = ?', family).changes > 0) refilled.publish();
  }

  async function ask({ id, wakes, at }: Row) {
    if (asking.has(id)) return;
    const controller = new AbortController();
    asking.set(id, controller);
    const title = titleOf(id);
    const from = title
      ? ({ kind: 'agent', id, name: title } as const)
      : ({
          kind: 'resource',
          id,
          name: nameOf(callers.asDelegate(id)?.caller ?? { kind: 'person', via: id }),
        } as const);
    const prompt = `It and its agents have woken each other ${wakes} times since you last spoke to them, so they are held.`;
    const options = [{ label: GO_ON }, { label: 'Keep them waiting' }];
    const questions = [{ prompt, options, multiple: false, layout: 'confirm' as const }];
    try {
      const subject = { type: 'questions', questions } as const;
      const [answer] = await inbox.ask({ from, kind: 'question', subject, key: `budget ${at}` }, controller.signal);
      if (answer === GO_ON) await db.surely(() => refill(id));
    } catch (error) {
      if (!controller.signal.aborted) log.error(`The spent budget of ${id} is not in the inbox`, error);
    }
  }

  function spend(id: string) {
    const family = familyOf(id);
    const count = 'INSERT INTO budgets VALUES (?, 1, ?) ON CONFLICT DO UPDATE SET wakes = wakes + 1, at = excluded.at';
    db.run(count, family, Date.now());
    const row = spent(family);
    if (row) db.afterCommit(() => void ask(row));
  }

  const allows = (id: string) => !spent(familyOf(id));

  events.derive((change) => {
    if (change.type === 'item.answered') refill(familyOf(change.askerId));
    if (change.type === 'agent.removed' || change.type === 'link.revoked') refill(change.id);
  });
  for (const { id } of db.all<Row>('SELECT id FROM budgets')) {
    const row = spent(id);
    if (row) void ask(row);
  }

  return {
    allows,
    spend,
    onRefilled: refilled.subscribe,
    /** For each message to an agent. The person's starts the count over, and an agent's is refused once it is spent. */
    meter(sender: Caller, to: string) {
      if (sender.kind === 'person') return refill(familyOf(to));
      if (isRun(sender.id)) return undefined;
      if (allows(idOf(sender))) return spend(idOf(sender));
      throw new SkerryError(
        'BUSY',
        'You and your agents have woken each other too often, so this was not sent. The person is being asked. End your turn.',
      );
    },
  };
}

export type Budget = ReturnType<typeof createBudget>;
