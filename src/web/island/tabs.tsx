import { SquarePen } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import type { Agent } from '../../contract/agent.ts';
import { visible } from '../../contract/visible.ts';
import type { LaunchStart } from '../launch/launch-dialog.tsx';
import type { Providers } from '../launch/providers.tsx';
import { useSession, useWorkspace } from '../session/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { AGENT_LOOKS, StatusShape } from '../ui/status.tsx';
import { isOwnRow, useIsland } from './context.ts';

const LaunchDialog = lazy(async () => ({ default: (await import('../launch/launch-dialog.tsx')).LaunchDialog }));

const reveal = (tab: HTMLElement | null) => tab?.scrollIntoView({ block: 'nearest', inline: 'nearest' });

/** Without an agent, it is the tab of a lead that has not been started. */
function Tab({ agent, isShown }: { agent?: Agent; isShown: boolean }) {
  const { move } = useIsland();
  const look = agent && AGENT_LOOKS[agent.status];
  return (
    <button
      ref={isShown ? reveal : undefined}
      className={isShown ? 'button primary' : 'button'}
      role="tab"
      aria-selected={isShown}
      title={look?.word}
      onClick={() => move({ type: 'enter', tab: agent?.id })}
    >
      {look && look.tone !== 'calm' && (
        <span className="status" data-tone={look.tone}>
          <StatusShape look={look} label={look.word} />
        </span>
      )}
      <span className="truncate">{visible(agent?.title ?? 'Lead')}</span>
    </button>
  );
}

export function Tabs({ shown, providers }: { shown?: Agent; providers: Providers }) {
  const { attempt } = useSession();
  const { move } = useIsland();
  const agents = useWorkspace((workspace) => workspace.agents);
  const [start, setStart] = useState<LaunchStart>();
  const tabs = [
    agents.find(({ lead }) => lead),
    ...agents.filter((agent) => !agent.lead && (isOwnRow(agent) || agent === shown)),
  ];

  return (
    <div className="island-tabs">
      <IconButton icon={SquarePen} label="New agent" onClick={() => void attempt('folder.list', {}).then(setStart)} />
      <div role="tablist" aria-label="Agents">
        {tabs.map((agent) => (
          <Tab key={agent?.id ?? 'lead'} agent={agent} isShown={agent === shown} />
        ))}
      </div>
      <Suspense>
        {start && (
          <LaunchDialog
            start={start}
            providers={providers}
            onClose={() => setStart(undefined)}
            onLaunched={(tab) => move({ type: 'enter', tab })}
          />
        )}
      </Suspense>
    </div>
  );
}
