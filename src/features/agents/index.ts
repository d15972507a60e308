/** Agents: real agent CLIs in terminals, their true status, and the messages and requests that pass to and from them. */
import type { SharedApp } from '../../contract/app.ts';
import { idOf, type Caller } from '../../contract/caller.ts';
import type { Change } from '../../contract/event.ts';
import { runOf } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { createTopic } from '../../kernel/topic.ts';
import { inheritable, type Env } from '../../platform/environment.ts';
import { createChatHandlers } from './chat/handlers.ts';
import { createLines } from './chat/lines.ts';
import { startNarrator } from './chat/narrator.ts';
import { findCli } from './discovery.ts';
import { createHandlers } from './handlers.ts';
import { createLaunch } from './launch.ts';
import { leadFiles } from './lead/files.ts';
import { createLeadHandlers } from './lead/handlers.ts';
import { createLimits } from './limits.ts';
import { createMessageHandlers } from './message-handlers.ts';
import { messagesOf } from './messages.ts';
import type { Neighbours, Parts } from './parts.ts';
import { createPost } from './post.ts';
import { createProviderHandlers } from './provider-handlers.ts';
import { createProviders } from './providers/index.ts';
import { createRecords } from './records.ts';
import { recoverAgents } from './recovery.ts';
import { createTetherHandlers } from './remote.ts';
import { createRuns } from './runs.ts';
import { createTranscriptHandlers } from './transcript-handlers.ts';
import { createTranscripts } from './transcripts.ts';

export type { Post } from './post.ts';

/** The agent whose item a change opens or closes. */
function waiterOf(change: Change) {
  if (change.type === 'item.opened') return change.item.agentId;
  return change.type === 'item.closed' ? change.agentId : undefined;
}

export function startAgents(kernel: Kernel, neighbours: Neighbours) {
  const { terminals, inbox, environments } = neighbours;
  const providers = createProviders(() => neighbours.settings.current().agentClis);
  const lead = leadFiles(kernel.home);
  const records = createRecords(kernel, { ...neighbours, providers }, lead.folder);
  const transcripts = createTranscripts(kernel.home, providers.find);
  const parts: Parts = {
    ...neighbours,
    kernel,
    providers,
    records,
    transcripts,
    lead,
    lines: createLines(kernel, records, transcripts),
    listening: new Set(),
    limits: createLimits(kernel),
    pauses: new Map(),
    progress: createTopic(),
  };
  const runs = createRuns(parts);

  // An agent's status changes in the same transaction as the item or the terminal that it follows from.
  kernel.events.derive((change) => {
    const waiter = waiterOf(change);
    if (waiter && records.find(waiter)) records.publish(waiter);
    if (change.type !== 'terminal.changed') return;
    const { agentId = '', status, exitCode } = change.terminal;
    if (status === 'exited' && runs.find(agentId)) runs.onExit(agentId, exitCode);
  });
  kernel.events.subscribe(({ type }) => type.startsWith('agent.') && parts.progress.publish());
  kernel.control.onStop(() => runs.all().forEach((session) => void session.interrupt()));
  kernel.events.subscribe((event) => {
    if (event.type !== 'control.changed') return;
    if (!event.stopped) for (const session of runs.all()) session.deliverSoon();
    parts.progress.publish();
  });
  terminals.onTyping(({ id, data }) => {
    const agentId = terminals.find(id)?.agentId ?? '';
    runs.find(agentId)?.onTyping(data);
    if (agentId && data.includes('\r')) void kernel.db.surely(() => parts.meter({ kind: 'person' }, agentId));
  });
  environments.onChange((id) => {
    void kernel.db.surely(() => records.find(id) && records.publish(id));
    runs.find(id)?.onEnvironment();
  });

  recoverAgents(parts, runs);
  // Only from here on, so that the questions of an agent which is restored after a reboot stay open.
  kernel.events.derive(
    (change) => change.type === 'agent.changed' && !change.agent.running && inbox.withdrawPosted(change.agent.id),
  );
  startNarrator(parts);

  const own = createHandlers(parts, runs);
  const messaging = createMessageHandlers(parts, runs);

  return {
    handlers: {
      ...own,
      ...messaging,
      ...createChatHandlers(parts),
      ...createLeadHandlers(parts, runs, { launch: runOf(own['agent.launch']), send: runOf(messaging['agent.send']) }),
      ...createTranscriptHandlers(parts),
      ...createProviderHandlers(parts),
      ...createTetherHandlers(parts),
    },
    post: createPost(parts, runs),
    lastSaid: () => parts.lines.latest(1)[0],
    /** Skerry's own word to the person, in the lead's chat. */
    say: (text: string) => parts.lines.say(records.lead()?.id, { name: 'Skerry', text }),
    list: () => records.all().map(records.agentOf),
    get: (id: string) => records.agentOf(records.get(id)),
    find(id: string) {
      const record = records.find(id);
      return record && records.agentOf(record);
    },
    hasMessages: (id: string) => messagesOf(kernel.db, id).first() !== undefined,
    onProgress: parts.progress.subscribe,
    launch: createLaunch(parts, runs),
    requireProvider: providers.get,
    /** The caller's own, or else the first that is installed. */
    usualProvider: (caller: Caller, env?: Env) =>
      records.find(idOf(caller))?.provider ??
      providers.all().find((each) => findCli(each, inheritable((caller.kind === 'person' && env) || process.env)))?.id,
    share: (app: SharedApp, by: Caller) => parts.lines.sayAs(by, `${app.title}: ${app.url}`, app),
    reply: records.reply,
    /** Holds an agent's tool calls back until `work` has settled. */
    pauseTools(id: string, work: Promise<unknown>) {
      const pause = work
        .catch(() => undefined)
        .finally(() => parts.pauses.get(id) === pause && parts.pauses.delete(id));
      parts.pauses.set(id, pause);
    },
    isApprovedRun: (id: string) => runs.find(id)?.driver?.isApprovedRun() ?? false,
  };
}

export type AgentsFeature = ReturnType<typeof startAgents>;
