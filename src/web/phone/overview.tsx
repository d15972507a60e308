import { Plus } from 'lucide-react';
import type { Item } from '../../contract/inbox.ts';
import { visible } from '../../contract/visible.ts';
import { Limits } from '../home/limits.tsx';
import { Requests } from '../inbox/request.tsx';
import { useProviders } from '../launch/providers.tsx';
import { useWorkspace } from '../session/session.ts';
import { Mark } from '../ui/mark.tsx';
import { AGENT_LOOKS, byUrgency, Status, terminalLook, type Look } from '../ui/status.tsx';
import { useDevice } from './context.ts';
import { Frame } from './frame.tsx';
import { PushSwitch } from './push.tsx';

const asker = ({ agentId, asker: name }: Item) => (
  <h2 className="truncate">{agentId ? <a href={`#agent/${agentId}`}>{visible(name)}</a> : visible(name)}</h2>
);

const Row = ({ href, mark, title, look }: { href: string; mark: string; title: string; look: Look }) => (
  <a className="phone-row" href={href}>
    <Mark of={mark} />
    <span className="truncate">{visible(title)}</span>
    <Status look={look} />
  </a>
);

function Watched() {
  const agents = useWorkspace((workspace) => workspace.agents);
  const terminals = useWorkspace((workspace) => workspace.terminals.filter(({ agentId }) => !agentId));
  const providers = useProviders();
  return (
    <>
      <section aria-label="Agents">
        <h2 className="label">Agents</h2>
        {agents.length === 0 && <p className="dim">No agent has been started.</p>}
        {byUrgency(agents).map(({ id, provider, title, status }) => (
          <Row key={id} href={`#agent/${id}`} mark={provider} title={title} look={AGENT_LOOKS[status]} />
        ))}
      </section>
      {terminals.length > 0 && (
        <section aria-label="Terminals">
          <h2 className="label">Terminals</h2>
          {terminals.map((each) => (
            <Row
              key={each.id}
              href={`#terminal/${each.id}`}
              mark="terminal"
              title={each.title}
              look={terminalLook(each)}
            />
          ))}
        </section>
      )}
      <section aria-label="Limits">
        <Limits providers={providers} />
      </section>
    </>
  );
}

export function Overview() {
  const { name, grants } = useDevice();
  const items = useWorkspace((workspace) => workspace.items);
  return (
    <Frame title="Inbox">
      <div className="phone-list">
        {items.length > 0 ? (
          <div className="phone-request">
            <Requests items={items} heading={asker} />
          </div>
        ) : (
          <p className="dim">
            {grants.includes('watch') || grants.includes('answer')
              ? 'Nothing needs you.'
              : 'This device may not see it.'}
          </p>
        )}
        {grants.includes('watch') && <Watched />}
        <footer>
          {grants.includes('launch') && (
            <a className="button" href="#launch">
              <Plus size={16} /> New agent
            </a>
          )}
          <PushSwitch />
          <a className="button" href="#glance">
            Glance
          </a>
          <p className="label">
            {visible(name)} may {grants.join(', ') || 'only stop all'}.
          </p>
        </footer>
      </div>
    </Frame>
  );
}
