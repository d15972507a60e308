import { CircleX, SquareTerminal, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { Agent } from '../../contract/agent.ts';
import { currentStep } from '../../contract/narration.ts';
import { visible } from '../../contract/visible.ts';
import { placeOf } from '../chat/place.ts';
import { Standing } from '../chat/standing.tsx';
import { Transcript } from '../chat/transcript.tsx';
import { useProviders } from '../launch/providers.tsx';
import { changesText } from '../review/counts.tsx';
import { byId, useSession, useShortPath, useWorkspace } from '../session/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { PROFILES } from '../ui/profiles.ts';
import { AGENT_LOOKS, Status } from '../ui/status.tsx';
import { useIsland } from './context.ts';
import { LeadStart } from './lead-start.tsx';
import { SteerBar } from './steer-bar.tsx';
import { Tabs } from './tabs.tsx';

/** Ending an agent, or deleting its history, takes a second click. */
function Ending({ agent: { id, running } }: { agent: Agent }) {
  const { attempt } = useSession();
  const [isAsking, setAsking] = useState(false);
  const label = running ? 'End this agent' : 'Delete this agent and its history';
  if (!isAsking) return <IconButton icon={running ? CircleX : Trash2} label={label} onClick={() => setAsking(true)} />;
  return (
    <>
      <button className="button" onClick={() => void attempt(running ? 'agent.close' : 'agent.remove', { id })}>
        {label}
      </button>
      <button className="button quiet" onClick={() => setAsking(false)}>
        Keep
      </button>
    </>
  );
}

function StatusLine({ agent }: { agent: Agent }) {
  const { id, status, detail, profile, lead, running } = agent;
  const { move, showTerminal } = useIsland();
  const review = useWorkspace(({ reviews }) => byId(reviews, id));
  const short = useShortPath();
  const facts = [!lead && placeOf(agent, short), PROFILES[profile].name].filter(Boolean).join(' · ');
  return (
    <div className="island-status">
      <Status look={AGENT_LOOKS[status]} />
      <span className="dim truncate">{visible(status === 'working' ? currentStep(detail) : facts)}</span>
      {review && (review.files > 0 || agent.environment) && (
        <button
          className="button quiet"
          title="Review its changes"
          onClick={() => move({ type: 'enter', tab: id, view: 'changes' })}
        >
          {changesText(review)}
        </button>
      )}
      <IconButton icon={SquareTerminal} label="Show terminal" onClick={() => showTerminal(id)} />
      <Ending key={String(running)} agent={agent} />
    </div>
  );
}

function Conversation({ agent }: { agent: Agent }) {
  const { attempt } = useSession();
  const { id, lead, running, status } = agent;
  // The lead is continued by a message to it.
  const send = (text: string) =>
    running ? attempt('agent.send', { id, text }) : attempt('lead.start', { prompt: text });
  return (
    <>
      <Transcript agent={agent} narrated />
      <div className="island-standing">
        <Standing agent={agent} />
      </div>
      <StatusLine agent={agent} />
      {(running ? status !== 'unknown' : lead) && <SteerBar agent={agent} onSend={send} />}
    </>
  );
}

export function Chat() {
  const { tab = '' } = useIsland();
  const providers = useProviders();
  const agent = useWorkspace(({ agents }) => byId(agents, tab) ?? agents.find(({ lead }) => lead));
  return (
    <>
      <Tabs shown={agent} providers={providers} />
      {agent ? <Conversation key={agent.id} agent={agent} /> : <LeadStart providers={providers} />}
    </>
  );
}
