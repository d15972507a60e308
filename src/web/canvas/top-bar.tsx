import { History, Info, Search, Settings, Unplug } from 'lucide-react';
import { useRef } from 'react';
import { useStore } from 'zustand';
import { Shortcut, useBindings } from '../commands/shortcuts.tsx';
import { useCardlessItems } from '../home/home.tsx';
import { StopAll, Stopped } from '../oversight/stop-all.tsx';
import { Outage } from '../session/outage.tsx';
import { useReach, useSession, useWorkspace } from '../session/session.ts';
import { AGENT_LOOKS, Status } from '../ui/status.tsx';
import { useDesk } from './desk.ts';

/** How many agents have each status. A click on one goes to those agents in turn. */
function Counts() {
  const { turnTo } = useDesk();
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
    if (next) turnTo(next.id, 'visited');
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

function Tools() {
  const { open } = useDesk();
  const bindings = useBindings();
  const faulty = useWorkspace(({ settingsProblems }) => settingsProblems.length > 0);
  const notice = useWorkspace((workspace) => workspace.notice);
  return (
    <div className="tools">
      {notice && (
        <p className="notice panel" role="note">
          <Info size={14} /> {notice}
        </p>
      )}
      <button className="button" aria-label="Search" onClick={() => open({ type: 'palette' })}>
        <Search size={14} /> <span>Search</span> <Shortcut of="open.palette" bindings={bindings} />
      </button>
      <button
        className={faulty ? 'button' : 'button square'}
        aria-label="Settings"
        title="Settings"
        onClick={() => open({ type: 'settings', page: 'General' })}
      >
        <Settings size={15} /> {faulty && <span className="problem">Check settings</span>}
      </button>
      <button
        className="button square"
        aria-label="Activity"
        title="Activity"
        onClick={() => open({ type: 'activity' })}
      >
        <History size={15} />
      </button>
      <StopAll />
    </div>
  );
}

function Banner() {
  const { store } = useSession();
  const outage = useStore(store, (state) => state.outage);
  if (useReach() !== 'offline') return <Stopped />;
  if (outage) return <Outage />;
  return (
    <p className="offline panel" role="alert">
      <Unplug size={15} />
      <span>
        <strong>Reconnecting to Skerry.</strong> What you see may be out of date. If it was stopped, run{' '}
        <code>skerry start</code>.
      </span>
    </p>
  );
}

export function TopBar() {
  return (
    <>
      <Counts />
      <Tools />
      <Banner />
    </>
  );
}
