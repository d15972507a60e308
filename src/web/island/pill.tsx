import { ChevronUp, LayoutGrid, MessageCircle, OctagonX, Unplug, type LucideIcon } from 'lucide-react';
import { useEffect, useState } from 'react';
import { currentStep } from '../../contract/narration.ts';
import { visible } from '../../contract/visible.ts';
import { countWaiting } from '../attention/waiting.ts';
import { StopAll } from '../oversight/stop-all.tsx';
import { byId, useReach, useSession, useWorkspace } from '../session/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { AGENT_LOOKS, Status } from '../ui/status.tsx';
import { isOwnRow, useIsland } from './context.ts';

const SEEN_KEY = 'skerry.seen';

/** At most this many counts, the most pressing first. */
const MAX_COUNTS = 3;

/** The pill has one line of plain text, and does not load the chat's Markdown for it. */
const plain = (markdown: string) =>
  markdown
    .slice(0, 400)
    .replaceAll(/\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replaceAll(/\*\*|`|^#+ /gm, '');

function Counts() {
  const agents = useWorkspace((workspace) => workspace.agents.filter(isOwnRow));
  const waiting = useWorkspace(countWaiting);
  const counts = Object.entries(AGENT_LOOKS)
    .map(([status, look]) => ({
      look,
      count: status === 'needs-you' ? waiting : agents.filter((agent) => agent.status === status).length,
    }))
    .filter(({ count }) => count > 0);
  return (
    <span className="island-counts" aria-live="polite">
      {counts.slice(0, MAX_COUNTS).map(({ look, count }) => (
        <Status key={look.word} look={look} count={count} />
      ))}
      {counts.length === 0 && <span className="dim">No agents yet</span>}
    </span>
  );
}

/** The step of whichever working agent moved last. */
function useStep() {
  const { onEvent } = useSession();
  const [latest, setLatest] = useState('');
  useEffect(
    () =>
      onEvent(
        (event) => event.type === 'agent.changed' && event.agent.status === 'working' && setLatest(event.agent.id),
      ),
    [onEvent],
  );
  return useWorkspace(({ agents }) => {
    const agent = [byId(agents, latest), ...agents].find((each) => each?.status === 'working');
    return agent && currentStep(agent.detail);
  });
}

/** The latest line, until the chat that it is in has been opened. */
function useUnread() {
  const { open, tab } = useIsland();
  const said = useWorkspace((workspace) => workspace.said);
  const chat = useWorkspace(({ agents }) =>
    said?.agentId && !byId(agents, said.agentId)?.lead ? said.agentId : undefined,
  );
  const isShown = useWorkspace(
    ({ agents }) => open?.view === 'chat' && (tab === chat || (!chat && byId(agents, tab ?? '')?.lead === true)),
  );
  const [seen, setSeen] = useState(() => Number(localStorage.getItem(SEEN_KEY)));
  if (said && isShown && seen !== said.at) setSeen(said.at);
  useEffect(() => localStorage.setItem(SEEN_KEY, String(seen)), [seen]);
  return said && said.at > seen && said.by !== 'person' ? { text: plain(said.text), chat } : undefined;
}

/** At rest it is the whole island, and when open its top row. */
export function Pill() {
  const { open, move } = useIsland();
  const isOffline = useReach() === 'offline';
  const stopped = useWorkspace((workspace) => workspace.stopped);
  const step = useStep();
  const unread = useUnread();

  function headline(): [Icon?: LucideIcon, text?: string] {
    if (isOffline) return [Unplug, 'Reconnecting'];
    if (stopped) return [OctagonX, 'All stopped'];
    return unread && !step ? [MessageCircle, unread.text] : [undefined, step];
  }
  const [Icon, text] = headline();

  return (
    <header className="island-pill">
      <button
        className="island-summary"
        aria-expanded={Boolean(open)}
        onClick={() => move(unread ? { type: 'enter', tab: unread.chat } : { type: 'go', view: 'home' })}
      >
        <Counts />
        <span className="island-notch" />
        {text && (
          <span className={stopped ? 'island-step problem' : 'island-step'}>
            {Icon && <Icon size={13} />}
            <span className="truncate">{visible(text.slice(0, 200))}</span>
          </span>
        )}
      </button>
      {open && open.view !== 'home' && (
        <IconButton icon={LayoutGrid} label="Home" onClick={() => move({ type: 'go', view: 'home' })} />
      )}
      {open && <StopAll />}
      {open && <IconButton icon={ChevronUp} label="Close the island" onClick={() => move({ type: 'close' })} />}
    </header>
  );
}
