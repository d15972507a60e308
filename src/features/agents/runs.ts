/** An agent's runs: starting its CLI, attending to it while it lives, and clearing up after it. */
import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Env } from '../../platform/environment.ts';
import { resolveFolder } from '../../platform/folders.ts';
import { nextCondition } from './condition.ts';
import { isCommand, messagesOf } from './messages.ts';
import type { Parts } from './parts.ts';
import { createPreparation, type Start } from './preparation.ts';
import type { AgentRecord } from './records.ts';
import { startSession, type Session } from './session.ts';

export function createRuns(parts: Parts) {
  const { kernel, records, terminals, transcripts, environments } = parts;
  const { callers, home, db } = kernel;
  const prepare = createPreparation(parts);
  const sessions = new Map<string, Session>();
  const starting = new Set<string>();
  const closing = new Set<string>();
  /** Those that a reboot or a quit ended, until they have been brought back. */
  const restoring = new Set<string>();

  const attend = (id: string) => void sessions.set(id, startSession(id, parts));

  /** Ends what an agent was given for its run: its token and its launch files. */
  function release(id: string) {
    callers.revoke(id);
    rmSync(join(home.launches, id), { recursive: true, force: true });
  }

  async function exclusively(id: string, work: () => Promise<void>) {
    if (starting.has(id) || sessions.has(id)) throw new SkerryError('BUSY', `${id} is running. Close it first.`);
    starting.add(id);
    try {
      await work();
    } catch (error) {
      release(id);
      throw error;
    } finally {
      starting.delete(id);
    }
  }

  /** `alongside` joins the transaction that records the agent. */
  const launch = (agent: AgentRecord, start: Start, by: Caller, alongside: () => void) =>
    exclusively(agent.id, async () => {
      const { id, terminalId, title, sandbox } = agent;
      const cwd = environments.find(id)?.remote ? homedir() : agent.cwd;
      const { run, changes, signals } = await prepare(agent, start);
      await terminals.open({ id: terminalId, title, cwd, sandbox, owner: id, agentId: id }, run, by, () => {
        records.save({ ...agent, ...changes }, by);
        // It travels with the launch, and is confirmed like any other message.
        if (signals && start.prompt && !isCommand(start.prompt)) messagesOf(db, id).add(by, start.prompt, 'handed');
        alongside();
        db.afterCommit(() => attend(id));
      });
    });

  /** A conversation that never began cannot be continued, and there is nothing in it to lose. */
  function conversationOf(agent: AgentRecord) {
    const { conversation, continued } = agent.memo;
    return conversation === continued || transcripts.of(agent).size > 0 ? conversation : undefined;
  }

  const resume = (id: string, { env, fresh }: { env: Env; fresh: boolean }, by: Caller) =>
    exclusively(id, async () => {
      const agent = records.get(id);
      if (environments.find(id)) await environments.resume(id);
      else resolveFolder(agent.cwd);
      const { run, changes } = await prepare(agent, {
        env,
        args: agent.args,
        conversation: fresh ? undefined : conversationOf(agent),
      });
      await terminals.restart(agent.terminalId, run, by, () => {
        records.update(id, changes, by);
        db.afterCommit(() => attend(id));
      });
    });

  function onExit(id: string, exitCode?: number) {
    const condition = nextCondition(records.get(id).condition, {
      type: 'exited',
      exitCode,
      closed: closing.has(id) || undefined,
    });
    records.update(id, { condition, hasDraft: false });
    parts.inbox.withdrawAwaited(id);
    release(id);
    db.afterCommit(() => {
      sessions.get(id)?.close();
      sessions.delete(id);
    });
  }

  async function close(id: string) {
    closing.add(id);
    try {
      await terminals.close(records.get(id).terminalId);
      // One that a reboot ended is not to come back either.
      if (restoring.delete(id)) records.update(id, { condition: { phase: 'exited', closed: true } });
    } finally {
      closing.delete(id);
    }
  }

  function sessionOf(id: string) {
    const session = sessions.get(id);
    if (!session) throw new SkerryError('STALE', `${id} has ended. Continue it with \`skerry agent resume ${id}\`.`);
    return session;
  }

  return {
    launch,
    resume,
    close,
    attend,
    release,
    onExit,
    sessionOf,
    restoring,
    all: () => [...sessions.values()],
    find: (id: string) => sessions.get(id),
  };
}

export type Runs = ReturnType<typeof createRuns>;
