import { Info, Unplug } from 'lucide-react';
import { useRef } from 'react';
import { useReach, useWorkspace } from '../session/session.ts';
import { AGENT_LOOKS, Status } from '../ui/status.tsx';
import { useCardlessItems } from './home.tsx';

/** How many agents have each status. A click on one goes to those agents in turn. */
function Counts({ onVisit }: { onVisit: (id: string) => void }) {
  const agents = useWorkspace((workspace) => workspace.agents);
  const cardless = useCardlessItems().length;
  const turn = useRef(0);

  const groups = Object.entries(AGENT_LOOKS)
    .map(([status, look]) => {
      const members = agents.filter((agent) => agent.status === status);
      return { look, members, count: members.length + (status === 'needs-you' ? cardless : 0) };
    })
    .filter(({ count }) => count > 0);

  function visitNext(members: { id: string }[]) {
    const next = members[turn.current++ % members.length];
    if (next) onVisit(next.id);
  }

  return (
    <nav className="counts" aria-label="Agents by status" aria-live="polite">
      {groups.map(({ look, members, count }) => (
        <button key={look.word} onClick={() => visitNext(members)}>
          <Status look={look} count={count} />
        </button>
      ))}
    </nav>
  );
}

export function TopBar({ onVisit }: { onVisit: (id: string) => void }) {
  const notice = useWorkspace((workspace) => workspace.notice);
  const offline = useReach() === 'offline';
  return (
    <>
      <Counts onVisit={onVisit} />
      {notice && (
        <p className="notice panel" role="note">
          <Info size={14} /> {notice}
        </p>
      )}
      {offline && (
        <p className="offline panel" role="alert">
          <Unplug size={15} />
          <span>
            <strong>Reconnecting to Skerry.</strong> What you see may be out of date. If it was stopped, run{' '}
            <code>skerry start</code>.
          </span>
        </p>
      )}
    </>
  );
}
