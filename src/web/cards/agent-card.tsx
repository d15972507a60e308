import { CirclePause, Download, Search } from 'lucide-react';
import { useState } from 'react';
import type { Agent } from '../../contract/agent.ts';
import { BUILT_IN_PROVIDERS } from '../../contract/provider-names.ts';
import { download } from '../chat/download.ts';
import { Standing } from '../chat/standing.tsx';
import { usageText } from '../chat/usage.ts';
import { byId, useSession, useShortPath, useWorkspace } from '../session/session.ts';
import { PROFILES } from '../ui/profiles.ts';
import { AGENT_LOOKS } from '../ui/status.tsx';
import { AgentChat } from './agent-chat.tsx';
import { CardFrame } from './card-frame.tsx';
import { CardMenu, endingVerbs } from './card-menu.tsx';
import { useCuedTerminal, type CardProps } from './cue.ts';
import { sandboxFacts } from './sandbox-facts.ts';
import { TerminalView } from './terminal/terminal-view.tsx';

function gateFacts({ face, provider }: Agent) {
  if (face === 'chat') return [{ text: 'No gate', hint: 'The guard checks only the tool calls that it asks about.' }];
  return provider in BUILT_IN_PROVIDERS ? [] : [{ text: 'No gate', hint: 'The guard sees none of its tool calls.' }];
}

function AgentMenu({ agent: { id, title, running, status }, find }: { agent: Agent; find?: () => void }) {
  const { call, attempt } = useSession();
  const inTurn = status === 'working' || status === 'needs-you';
  const ending = running ? 'This ends the agent and whatever it is doing. ' : '';
  return (
    <CardMenu
      title={title}
      rename={(renamed) => call('agent.rename', { id, title: renamed })}
      verbs={[
        find !== undefined && { name: 'Find', icon: Search, run: find },
        inTurn && { name: 'Interrupt', icon: CirclePause, run: () => attempt('agent.interrupt', { id }) },
        {
          name: 'Export as Markdown',
          icon: Download,
          run: () => attempt('agent.export', { id }).then((reply) => reply && download(`${title}.md`, reply.text)),
        },
        ...endingVerbs({
          running,
          ending,
          close: () => attempt('agent.close', { id }),
          remove: () => attempt('agent.remove', { id }),
        }),
      ]}
    />
  );
}

export function AgentCard({ id, cue }: CardProps) {
  const short = useShortPath();
  const view = useCuedTerminal(cue);
  const agent = useWorkspace(({ agents }) => byId(agents, id));
  const hasTerminal = useWorkspace(({ terminals }) => Boolean(agent && byId(terminals, agent.terminalId)));
  const ports = useWorkspace(({ terminals }) => agent && byId(terminals, agent.terminalId)?.ports);
  const [chosenFace, setFace] = useState<Agent['face']>();
  if (!agent) return null;

  const { name, hint } = PROFILES[agent.profile];
  const isChat = (chosenFace ?? agent.face) === 'chat';
  const usage = usageText(agent.usage);
  const footer = (
    // The canvas leaves the wheel to an element of the class `nowheel`.
    <footer className="card-footer nowheel">
      <Standing agent={agent} />
    </footer>
  );
  return (
    <CardFrame
      mark={agent.provider}
      title={agent.title}
      facts={[
        { text: short(agent.cwd), hint: agent.cwd },
        { text: name, hint },
        ...(agent.running ? sandboxFacts({ sandbox: agent.sandbox, ports }) : [{ text: 'Ended' }]),
        ...gateFacts(agent),
        ...(usage ? [{ text: usage, hint: usage }] : []),
      ]}
      look={AGENT_LOOKS[agent.status]}
      step={agent.detail?.replaceAll(`${agent.cwd}/`, '') ?? short(agent.cwd)}
      menu={
        <>
          <button className="button quiet" onClick={() => setFace(isChat ? 'terminal' : 'chat')}>
            {isChat ? 'Terminal' : 'Chat'}
          </button>
          <AgentMenu agent={agent} find={isChat ? undefined : () => view.current?.find?.()} />
        </>
      }
      onEnter={() => view.current?.focus()}
    >
      {isChat ? (
        <AgentChat agent={agent} ref={view}>
          {footer}
        </AgentChat>
      ) : (
        <>
          {hasTerminal && <TerminalView id={agent.terminalId} ref={view} />}
          {footer}
        </>
      )}
    </CardFrame>
  );
}
