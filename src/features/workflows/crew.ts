/** The agents that runs have started: what each has spent, whether its turn has ended, and their closing. */
import pLimit from 'p-limit';
import { isRun } from '../../contract/caller.ts';
import type { Usage } from '../../contract/usage.ts';
import { runOf } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { createTopic, waitFor } from '../../kernel/topic.ts';
import type { AgentsFeature } from '../agents/index.ts';

/** Past this many, the cards of a run's oldest finished agents are removed. Their results stay in the journal. */
const KEPT_CARDS = 24;

/** Some CLIs report their use only after the turn has ended. */
const USAGE_MS = 1500;

const AS_PERSON = { caller: { kind: 'person' }, signal: new AbortController().signal, route: 'socket' } as const;

export function createCrew({ db, events, log }: Kernel, agents: AgentsFeature) {
  const spending = createTopic<string>();
  const setFinished = (id: string, finished: boolean) =>
    void db.run('UPDATE runAgents SET finished = ? WHERE id = ?', Number(finished), id);

  // In the signal's own transaction, so that no crash can lose the end of a turn.
  events.derive((change) => {
    if (change.type === 'agent.finished') setFinished(change.id, true);
    if (change.type !== 'agent.changed' || !isRun(change.agent.owner)) return;
    const { id, owner, status, usage } = change.agent;
    if (status === 'working') setFinished(id, false);
    if (!usage) return;
    db.run('UPDATE runAgents SET tokens = ?, costUsd = ? WHERE id = ?', usage.tokens, usage.costUsd, id);
    db.afterCommit(() => spending.publish(owner));
  });

  const stillOpen = (runId: string) =>
    db
      .all<{ id: string }>('SELECT id FROM runAgents WHERE runId = ? AND closed = 0 ORDER BY rowid', runId)
      .map(({ id }) => id);

  /** One with an environment may hold work, so it is left for the person to review. */
  async function removeCards(runId: string, keep: number) {
    const ended = agents
      .list()
      .filter(({ owner, running, environment }) => owner === runId && !running && !environment);
    for (const { id } of ended.slice(0, Math.max(0, ended.length - keep)))
      if (agents.find(id)) await runOf(agents.handlers['agent.remove'])({ id }, AS_PERSON);
  }

  const hasFinished = (id: string) =>
    db.get<{ finished: number }>('SELECT finished FROM runAgents WHERE id = ?', id)?.finished === 1;

  async function awaitUsage(id: string) {
    const isKnown = () => !hasFinished(id) || !agents.find(id)?.running || agents.find(id)?.usage?.tokens || undefined;
    await waitFor(agents.onProgress, isKnown, { timeoutMs: USAGE_MS });
  }

  const inTurn = pLimit(1);
  async function close(runId: string, id: string) {
    await awaitUsage(id);
    if (agents.find(id)) await runOf(agents.handlers['agent.close'])({ id }, AS_PERSON);
    await db.surely(() => db.run('UPDATE runAgents SET closed = 1 WHERE id = ?', id));
    inTurn(removeCards, runId, KEPT_CARDS).catch((error: unknown) =>
      log.error(`A card of ${runId} could not be removed`, error),
    );
  }

  return {
    onSpending: spending.subscribe,
    enlist: (runId: string, id: string) => void db.run('INSERT INTO runAgents (id, runId) VALUES (?, ?)', id, runId),
    setFinished,
    hasFinished,
    awaitUsage,
    usage: (runId: string) =>
      db.get<Usage>('SELECT sum(tokens) AS tokens, sum(costUsd) AS costUsd FROM runAgents WHERE runId = ?', runId),
    close,
    /** Closes those that are still open, but for these. */
    closeAll: (runId: string, except: (string | undefined)[] = []) =>
      Promise.all(
        stillOpen(runId)
          .filter((id) => !except.includes(id))
          .map((id) => close(runId, id)),
      ),
    removeCards: (runId: string) => inTurn(removeCards, runId, 0),
  };
}

export type Crew = ReturnType<typeof createCrew>;
