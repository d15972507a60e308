/** Attention: tells the person, once, of what they are not looking at, and keeps the machine awake while agents work. */
import { once } from 'node:events';
import type { Agent, AgentStatus } from '../../contract/agent.ts';
import type { Notice } from '../../contract/attention.ts';
import { isRun } from '../../contract/caller.ts';
import type { Change, Event } from '../../contract/event.ts';
import { briefDetail } from '../../contract/narration.ts';
import type { Fields } from '../../contract/registry.ts';
import { visible } from '../../contract/visible.ts';
import type { Run } from '../../contract/workflow.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { holdAwake, notify } from '../../platform/desktop.ts';
import type { SettingsFeature } from '../settings/index.ts';

/** More than a notification shows. */
const MAX_TEXT_CHARS = 300;

const WORDS = { 'needs-you': 'Needs you', finished: 'Finished', failed: 'Failed' };

const isNews = (status: AgentStatus) => status === 'needs-you' || status === 'failed';

export function startAttention(
  { db, events, masker, log }: Kernel,
  settings: SettingsFeature,
  listAgents: () => Agent[],
) {
  const agents = new Map(listAgents().map((agent) => [agent.id, agent]));
  const views = new Set<Fields<'attention.attend'>>();
  const unseen = new Set<string>();
  /** On a machine with no desktop, every notification fails. */
  let hasFailed = false;
  let letSleep: (() => void) | undefined;

  const tell = (change: Change) => void db.surely(() => events.record(change, undefined, () => undefined));
  const plain = (text: string) => visible(masker.mask(text).slice(0, MAX_TEXT_CHARS));

  function raise(about: string, reason: Notice['reason'], name: string, detail?: string) {
    // The view that reported last is the one that the person used last.
    const open = [...views].reverse();
    if (open.some(({ looking }) => looking.includes(about))) return;
    const { notifications, sound } = settings.current();
    const notice: Notice = {
      about,
      reason,
      title: plain(name),
      text: plain(detail ? `${WORDS[reason]}: ${detail}` : WORDS[reason]),
      notifier: open.find(({ mayNotify }) => notifications && mayNotify)?.view,
      sounder: open.find(({ maySound }) => sound && maySound)?.view,
    };
    unseen.add(about);
    tell({ type: 'attention.raised', notice });
    if (notifications && !notice.notifier) {
      notify({ ...notice, sound: sound && !notice.sounder }).catch((error: unknown) => {
        if (!hasFailed) log.error('A notification could not be shown; further failures are not logged', error);
        hasFailed = true;
      });
    }
  }

  function settle(about: string) {
    if (unseen.delete(about)) tell({ type: 'attention.settled', about });
  }

  function keepAwake() {
    if (settings.current().keepAwake && [...agents.values()].some(({ status }) => status === 'working')) {
      letSleep ??= holdAwake((reason) => log.error(`The machine cannot be kept awake: ${reason}`));
    } else {
      letSleep?.();
      letSleep = undefined;
    }
  }

  function onAgent(agent: Agent) {
    const { id, status, title } = agent;
    const before = agents.get(id)?.status;
    agents.set(id, agent);
    if (status === before) return;
    // A step that fails or finishes is its run's business.
    if (isNews(status) && !(status === 'failed' && isRun(agent.owner))) raise(id, status, title, briefDetail(agent));
    else if (status === 'working' || before === 'needs-you') settle(id);
  }

  function onFinished(id: string) {
    const { title = id, owner = '' } = agents.get(id) ?? {};
    if (!isRun(owner)) raise(id, 'finished', title);
  }

  function onRun({ name, status, error, owner, dryRun }: Run) {
    if (status !== 'running' && owner === 'person' && !dryRun)
      raise('home', status === 'done' ? 'finished' : 'failed', name, error);
  }

  function onEvent(event: Event) {
    if (event.type === 'agent.changed') onAgent(event.agent);
    else if (event.type === 'agent.removed' && agents.delete(event.id)) settle(event.id);
    else if (event.type === 'agent.finished') onFinished(event.id);
    else if (event.type === 'workflow.changed') onRun(event.run);
    else if (event.type === 'item.opened' && !event.item.agentId)
      raise('home', 'needs-you', event.item.asker, event.item.title);
    else if (event.type === 'item.closed' && !event.agentId) settle('home');
    else if (event.type !== 'settings.changed') return;
    keepAwake();
  }

  events.subscribe(onEvent);
  keepAwake();

  const handlers: Handlers<'attention'> = {
    async 'attention.attend'(view, { signal }) {
      signal.throwIfAborted();
      views.add(view);
      view.looking.forEach(settle);
      await once(signal, 'abort');
      views.delete(view);
    },
  };

  return { handlers };
}
