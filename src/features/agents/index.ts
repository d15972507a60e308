/** Agents: real agent CLIs in terminals, their true status, and the messages and requests that pass to and from them. */
import type { Terminal } from '../../contract/terminal.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { createTopic } from '../../kernel/topic.ts';
import type { Folders } from '../folders/index.ts';
import type { Inbox } from '../inbox/index.ts';
import type { TerminalsFeature } from '../terminals/index.ts';
import { nextActivity } from './activity.ts';
import { createHandlers } from './handlers.ts';
import { createLaunch, release } from './launch.ts';
import { providerOf } from './providers/index.ts';
import { createRecords } from './records.ts';
import { startSession, type Session } from './session.ts';

export function startAgents(
  kernel: Kernel,
  { terminals, inbox, folders }: { terminals: TerminalsFeature; inbox: Inbox; folders: Folders },
) {
  const { events, callers, db } = kernel;
  const records = createRecords(kernel, inbox);
  const sessions = new Map<string, Session>();
  const closing = new Set<string>();
  const progress = createTopic();

  function attend(id: string) {
    sessions.set(
      id,
      startSession(id, providerOf(records.get(id).provider), {
        kernel,
        records,
        inbox,
        terminals,
        onProgress: progress.publish,
      }),
    );
  }

  function onExit(id: string, { exitCode }: Pick<Terminal, 'exitCode'>) {
    const activity = nextActivity(records.get(id).activity, {
      type: 'exited',
      exitCode,
      closed: closing.has(id) || undefined,
    });
    records.update(id, { activity, hasDraft: false });
    release(kernel, id);
    db.afterCommit(() => {
      sessions.get(id)?.close();
      sessions.delete(id);
    });
  }

  async function close(id: string) {
    closing.add(id);
    try {
      await terminals.close(records.get(id).terminalId);
    } finally {
      closing.delete(id);
    }
  }

  // An agent's status changes in the same transaction as the item or the terminal that it follows from.
  events.derive((change) => {
    const waiter =
      change.type === 'item.opened' ? change.item.agentId : change.type === 'item.closed' ? change.agentId : undefined;
    if (waiter && records.find(waiter)) records.publish(waiter);
    if (change.type === 'terminal.changed' && change.terminal.agentId && change.terminal.status === 'exited')
      onExit(change.terminal.agentId, change.terminal);
  });
  events.subscribe(({ type }) => type.startsWith('agent.') && progress.publish());
  terminals.onTyping(({ id, data }) => sessions.get(terminals.find(id)?.agentId ?? '')?.onTyping(data));

  for (const { id, terminalId, activity } of records.all()) {
    const terminal = terminals.find(terminalId);
    if (activity.phase === 'exited') continue;
    if (terminal?.status === 'running') attend(id);
    else onExit(id, terminal ?? {});
  }
  // A daemon that died in the middle of a launch leaves a token with no agent.
  for (const { id } of callers.delegates('agent')) if (!sessions.has(id)) release(kernel, id);

  return {
    handlers: {
      ...createHandlers({ kernel, records, terminals, sessions, progress: progress.subscribe, close }),
      'agent.launch': createLaunch({ kernel, records, terminals, folders, onLaunched: attend }),
    },
    list: () => records.all().map(records.agentOf),
    isApprovedRun: (id: string) => sessions.get(id)?.driver.isApprovedRun() ?? false,
  };
}
