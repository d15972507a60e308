import './home.css';
import { ChevronDown } from 'lucide-react';
import { useState } from 'react';
import type { Agent } from '../../contract/agent.ts';
import { visible } from '../../contract/visible.ts';
import { Requests } from '../inbox/request.tsx';
import { useWorkspace } from '../session/session.ts';
import { Mark } from '../ui/mark.tsx';
import { AGENT_LOOKS, Status } from '../ui/status.tsx';

/** Other changes of status leave the order alone, or the list would never hold still. */
const rank = ({ status, running }: Agent) => (status === 'needs-you' ? 0 : running ? 1 : 2);

const isNarrow = () => matchMedia('(width < 900px)').matches;

/** What waits for the person and has no card to be shown on. */
export const useCardlessItems = () =>
  useWorkspace(({ items, agents }) => items.filter(({ agentId }) => !agents.some(({ id }) => id === agentId)));

export function Home({ onVisit }: { onVisit: (id: string) => void }) {
  const agents = useWorkspace((workspace) => workspace.agents.toSorted((a, b) => rank(a) - rank(b)));
  const items = useCardlessItems();
  const [open, setOpen] = useState(() => !isNarrow());

  function visit(id: string) {
    if (isNarrow()) setOpen(false);
    onVisit(id);
  }

  return (
    <aside className="home" aria-label="Home">
      <div className="home-agents panel">
        <button className="home-title" aria-expanded={open} onClick={() => setOpen(!open)}>
          Home <ChevronDown size={15} />
        </button>
        {open && (
          <>
            <h2 className="label">Agents</h2>
            {agents.length === 0 && <p className="dim">None yet. Those you start are listed here.</p>}
            <ul>
              {agents.map(({ id, provider, title, status, detail }) => (
                <li key={id}>
                  <button
                    className="home-agent"
                    title={visible([title, detail].filter(Boolean).join('\n'))}
                    onClick={() => visit(id)}
                  >
                    <Mark of={provider} />
                    <span className="truncate">{visible(title)}</span>
                    <Status look={AGENT_LOOKS[status]} />
                  </button>
                </li>
              ))}
            </ul>
          </>
        )}
      </div>
      {items[0] && (
        <div className="home-request panel">
          <h2>
            <span className="truncate">{visible(items[0].asker)}</span>
            <Status look={AGENT_LOOKS['needs-you']} />
          </h2>
          <Requests items={items} />
        </div>
      )}
    </aside>
  );
}
