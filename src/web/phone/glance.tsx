/** For very small screens, such as glasses: lines of text, with what needs the person first. */
import { briefDetail } from '../../contract/narration.ts';
import { visible } from '../../contract/visible.ts';
import { byId, useWorkspace } from '../session/session.ts';
import { AGENT_LOOKS, byUrgency } from '../ui/status.tsx';
import { Warnings } from './frame.tsx';

export function Glance() {
  const items = useWorkspace((workspace) => workspace.items);
  const agents = useWorkspace((workspace) => workspace.agents);
  const others = byUrgency(agents).filter(({ id }) => !items.some(({ agentId }) => agentId === id));
  return (
    <main className="phone-glance" aria-label="Glance">
      <Warnings />
      <h1>{items.length === 0 ? 'Nothing needs you' : `${items.length} waiting for you`}</h1>
      {items.map(({ id, asker, agentId = '', title }) => {
        const agent = byId(agents, agentId);
        return <p key={id}>{visible(`! ${asker}: ${agent ? briefDetail({ ...agent, detail: title }) : title}`)}</p>;
      })}
      {others.map(({ id, title, status }) => (
        <p key={id} className="truncate">
          {visible(`${AGENT_LOOKS[status].word}: ${title}`)}
        </p>
      ))}
      <a href="/#">Inbox</a>
    </main>
  );
}
