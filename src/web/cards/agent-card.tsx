import { CirclePause, Power, Trash2 } from 'lucide-react';
import type { Agent } from '../../contract/agent.ts';
import { Requests } from '../inbox/request.tsx';
import { useSession, useShortPath, useWorkspace } from '../session/session.ts';
import { PROFILES } from '../ui/profiles.ts';
import { Prose } from '../ui/prose.tsx';
import { AGENT_LOOKS } from '../ui/status.tsx';
import { CardFrame } from './card-frame.tsx';
import { CardMenu } from './card-menu.tsx';
import { useCuedTerminal, type CardProps } from './cue.ts';
import { TerminalView } from './terminal/terminal-view.tsx';

const UNSANDBOXED = { text: 'Not sandboxed', hint: 'It runs as you, and can reach whatever you can.' };

function AgentMenu({ agent: { id, title, running, status } }: { agent: Agent }) {
  const { call, attempt } = useSession();
  const inTurn = status === 'working' || status === 'needs-you';
  const ending = running ? 'This ends the agent and whatever it is doing. ' : '';
  return (
    <CardMenu
      title={title}
      rename={(renamed) => call('agent.rename', { id, title: renamed })}
      verbs={[
        inTurn && { name: 'Interrupt', icon: CirclePause, run: () => attempt('agent.interrupt', { id }) },
        running && {
          name: 'Close',
          icon: Power,
          warning: `${ending}Its card and history stay.`,
          run: () => attempt('agent.close', { id }),
        },
        {
          name: 'Remove',
          icon: Trash2,
          warning: `${ending}Its card and history are deleted.`,
          run: () => attempt('agent.remove', { id }),
        },
      ]}
    />
  );
}

/** What it asks, or else why it has stopped; and the messages that wait for it. */
function Footer({ agent: { id, status, detail, queued } }: { agent: Agent }) {
  const items = useWorkspace((workspace) => workspace.items.filter(({ agentId }) => agentId === id));
  const stopped = items.length === 0 && ['needs-you', 'failed', 'limited'].includes(status);
  return (
    // The canvas leaves the wheel to an element of the class `nowheel`.
    <footer className={items.length > 0 ? 'card-footer nowheel' : 'card-footer'}>
      <Requests items={items} />
      {stopped && detail && (
        <p className="card-detail">
          <Prose text={detail} />
        </p>
      )}
      {queued > 0 && (
        <p className="dim">{queued === 1 ? '1 message waits' : `${queued} messages wait`} to be delivered</p>
      )}
    </footer>
  );
}

export function AgentCard({ id, cue }: CardProps) {
  const short = useShortPath();
  const view = useCuedTerminal(cue);
  const agent = useWorkspace(({ agents }) => agents.find((each) => each.id === id));
  const hasTerminal = useWorkspace(({ terminals }) => terminals.some((each) => each.id === agent?.terminalId));
  if (!agent) return null;

  const { name, hint } = PROFILES[agent.profile];
  return (
    <CardFrame
      mark={agent.provider}
      title={agent.title}
      facts={[
        { text: short(agent.cwd), hint: agent.cwd },
        { text: name, hint },
        agent.running ? UNSANDBOXED : { text: 'Ended' },
      ]}
      look={AGENT_LOOKS[agent.status]}
      step={agent.detail?.replaceAll(`${agent.cwd}/`, '') ?? short(agent.cwd)}
      menu={<AgentMenu agent={agent} />}
      onEnter={() => view.current?.focus()}
    >
      {hasTerminal && <TerminalView id={agent.terminalId} ref={view} />}
      <Footer agent={agent} />
    </CardFrame>
  );
}
