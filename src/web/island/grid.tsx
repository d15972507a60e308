import { Frame, Gauge, Globe, Inbox, Link, MessageCircle, Monitor, type LucideIcon } from 'lucide-react';
import type { Agent } from '../../contract/agent.ts';
import { briefDetail, currentStep } from '../../contract/narration.ts';
import { visible } from '../../contract/visible.ts';
import type { Run } from '../../contract/workflow.ts';
import { PluginFrame, useSurfaces } from '../plugins/frame.tsx';
import { useWorkspace } from '../session/session.ts';
import { Mark } from '../ui/mark.tsx';
import { AGENT_LOOKS, byUrgency, Status } from '../ui/status.tsx';
import { runLook, runSummary } from '../workflows/run-view.tsx';
import { isOwnRow, useIsland } from './context.ts';

function Tile({
  icon: Icon,
  name,
  count,
  onClick,
}: {
  icon: LucideIcon;
  name: string;
  count?: number;
  onClick: () => void;
}) {
  return (
    <button className="button island-tile" onClick={onClick}>
      <Icon size={17} />
      <span>
        {name} {Boolean(count) && <b>{count}</b>}
      </span>
    </button>
  );
}

function Row({ agent: { id, provider, title, status, detail, cwd } }: { agent: Agent }) {
  const { move } = useIsland();
  return (
    <li>
      <button className="island-row" onClick={() => move({ type: 'enter', tab: id })}>
        <Mark of={provider} />
        <span className="truncate">{visible(title)}</span>
        <span className="dim truncate">
          {visible((status === 'working' ? currentStep(detail) : briefDetail({ detail, cwd })) ?? '')}
        </span>
        <Status look={AGENT_LOOKS[status]} />
      </button>
    </li>
  );
}

function RunRows({ runs }: { runs: Run[] }) {
  const { move } = useIsland();
  return runs.map((run) => (
    <li key={run.id}>
      <button className="island-row" onClick={() => move({ type: 'enter', tab: run.id, view: 'run' })}>
        <Mark of="workflow" />
        <span className="truncate">{visible(run.name)}</span>
        <span className="dim truncate">{visible(runSummary(run))}</span>
        <Status look={runLook(run)} />
      </button>
    </li>
  ));
}

/** The home grid: where to go, and every agent, the most pressing first. */
export function Grid() {
  const { move, openCanvas } = useIsland();
  const agents = useWorkspace((workspace) => workspace.agents.filter(isOwnRow));
  const runs = useWorkspace((workspace) => workspace.runs.toReversed());
  const waiting = useWorkspace(({ items }) => items.length);
  const hasTab = useWorkspace(({ tabs }) => tabs.some(({ cardId }) => cardId));
  const hasDesktop = useWorkspace(({ desktops }) => desktops.length > 0);
  const widgets = useSurfaces('island');

  return (
    <>
      <nav className="island-tiles" aria-label="Island">
        <Tile icon={MessageCircle} name="Chat" onClick={() => move({ type: 'enter', tab: undefined })} />
        <Tile icon={Inbox} name="Inbox" count={waiting} onClick={() => move({ type: 'go', view: 'inbox' })} />
        {hasTab && <Tile icon={Globe} name="Browser" onClick={() => move({ type: 'go', view: 'browser' })} />}
        {hasDesktop && <Tile icon={Monitor} name="Desktop" onClick={() => move({ type: 'go', view: 'desktop' })} />}
        <Tile icon={Gauge} name="Limits" onClick={() => move({ type: 'go', view: 'limits' })} />
        <Tile icon={Link} name="Connect AI" onClick={() => move({ type: 'go', view: 'connect' })} />
        {openCanvas && <Tile icon={Frame} name="Canvas" onClick={openCanvas} />}
      </nav>
      <ul className="island-list" aria-label="Agents">
        <RunRows runs={runs.filter(({ status }) => status === 'running')} />
        {byUrgency(agents).map((agent) => (
          <Row key={agent.id} agent={agent} />
        ))}
        <RunRows runs={runs.filter(({ status }) => status !== 'running')} />
      </ul>
      {agents.length + runs.length === 0 && (
        <p className="island-empty">Open Chat to give the lead a task, or to start an agent.</p>
      )}
      {widgets.map(({ name }) => (
        <PluginFrame key={name} name={name} />
      ))}
    </>
  );
}
