/** Agents: real agent CLIs in terminals, their true status, and the messages and requests that pass to and from them. */
import type { Kernel } from '../../kernel/kernel.ts';
import { createTopic } from '../../kernel/topic.ts';
import { createHandlers } from './handlers.ts';
import { createLimits } from './limits.ts';
import { createMessageHandlers } from './message-handlers.ts';
import type { Neighbours, Parts } from './parts.ts';
import { createProviderHandlers } from './provider-handlers.ts';
import { createProviders } from './providers/index.ts';
import { createRecords } from './records.ts';
import { recoverAgents } from './recovery.ts';
import { createRuns } from './runs.ts';
import { createTranscriptHandlers } from './transcript-handlers.ts';
import { createTranscripts } from './transcripts.ts';

export function startAgents(kernel: Kernel, neighbours: Neighbours) {
  const { terminals, inbox } = neighbours;
  const providers = createProviders(() => neighbours.settings.current().agentClis);
  const records = createRecords(kernel, inbox);
  const transcripts = createTranscripts(kernel.home, providers.find);
  const parts: Parts = {
    ...neighbours,
    kernel,
    providers,
    records,
    transcripts,
    limits: createLimits(kernel),
    progress: createTopic(),
  };
  const runs = createRuns(parts);

  // An agent's status changes in the same transaction as the item or the terminal that it follows from.
  kernel.events.derive((change) => {
    const waiter =
      change.type === 'item.opened' ? change.item.agentId : change.type === 'item.closed' ? change.agentId : undefined;
    if (waiter && records.find(waiter)) records.publish(waiter);
    if (change.type !== 'terminal.changed') return;
    const { agentId = '', status, exitCode } = change.terminal;
    if (status === 'exited' && runs.find(agentId)) runs.onExit(agentId, exitCode);
  });
  kernel.events.subscribe(({ type }) => type.startsWith('agent.') && parts.progress.publish());
  kernel.events.subscribe((event) => {
    if (event.type !== 'control.changed') return;
    for (const session of runs.all()) void (event.stopped ? session.interrupt() : session.deliverSoon());
    parts.progress.publish();
  });
  terminals.onTyping(({ id, data }) => runs.find(terminals.find(id)?.agentId ?? '')?.onTyping(data));

  recoverAgents(parts, runs);

  return {
    handlers: {
      ...createHandlers(parts, runs),
      ...createMessageHandlers(parts, runs),
      ...createTranscriptHandlers(parts),
      ...createProviderHandlers(parts),
    },
    list: () => records.all().map(records.agentOf),
    isApprovedRun: (id: string) => runs.find(id)?.driver?.isApprovedRun() ?? false,
  };
}
