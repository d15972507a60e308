import { MessageCircle, SquareTerminal } from 'lucide-react';
import { use, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Agent } from '../../contract/agent.ts';
import { briefDetail } from '../../contract/narration.ts';
import type { Terminal } from '../../contract/terminal.ts';
import { folderOf } from '../chat/place.ts';
import { Standing } from '../chat/standing.tsx';
import { usageText } from '../chat/usage.ts';
import type { Sought } from '../chat/use-sought.ts';
import { useDecorations } from '../plugins/decorations.ts';
import { changesText } from '../review/counts.tsx';
import { Collisions, Workplace } from '../review/workplace.tsx';
import { byId, useSession, useShortPath, useWorkspace } from '../session/session.ts';
import { PROFILES } from '../ui/profiles.ts';
import { AGENT_LOOKS } from '../ui/status.tsx';
import { AgentChat } from './agent-chat.tsx';
import { AgentMenu } from './agent-menu.tsx';
import { CardFrame, type Fact } from './card-frame.tsx';
import { MenuHostContext } from './card-menu.tsx';
import { useCuedTerminal, type CardProps, type Cue } from './cue.ts';
import { sandboxFacts } from './sandbox-facts.ts';
import { TerminalView } from './terminal/terminal-view.tsx';

const GATE_FACTS = {
  all: [],
  asked: [{ text: 'No gate', hint: 'The guard checks only the tool calls that it asks about.' }],
  none: [{ text: 'No gate', hint: 'The guard sees none of its tool calls.' }],
};

function placeFacts({ cwd, running, sandbox, environment }: Agent, ports?: Terminal['ports']): Fact[] {
  if (!running) return [{ text: 'Ended' }];
  if (!environment?.remote) return sandboxFacts({ sandbox, ports });
  return [
    { text: 'Not sandboxed', hint: `It can reach whatever its user can in ${environment.label}, beyond ${cwd} too.` },
  ];
}

/** Whether the card shows its terminal or its chat, once the person or a search has chosen. */
function useFace(cue?: Cue) {
  const [shown, show] = useState<{ face?: Agent['face']; sought?: Sought }>({});
  const [heeded, heed] = useState(cue);
  if (cue !== heeded) {
    heed(cue);
    if (cue?.type === 'line') show({ face: 'terminal' });
    if (cue?.type === 'entry') show({ face: 'chat', sought: cue });
  }
  return [shown, show] as const;
}

export function AgentCard({ id, cue }: CardProps) {
  const { attempt, store } = useSession();
  const host = use(MenuHostContext);
  const short = useShortPath();
  const view = useCuedTerminal(cue);
  const agent = useWorkspace(({ agents }) => byId(agents, id));
  const hasTerminal = useWorkspace(({ terminals }) => Boolean(agent && byId(terminals, agent.terminalId)));
  const ports = useWorkspace(({ terminals }) => agent && byId(terminals, agent.terminalId)?.ports);
  const review = useWorkspace(({ reviews }) => byId(reviews, id));
  const { badges } = useDecorations(id);
  const [shown, show] = useFace(cue);
  if (!agent) return null;

  const { name, hint } = PROFILES[agent.profile];
  const isChat = (shown.face ?? agent.face) === 'chat';
  const { environment } = agent;
  const folder = folderOf(agent, short);
  const openReview = () => void attempt('review.open', { id }).then((card) => card && host?.visit(card.id));
  async function openPort(port: number) {
    const opened = await attempt('browser.open', { url: `http://localhost:${port}/` });
    const tab = opened && byId(store.getState().workspace.tabs, opened.id);
    if (tab?.cardId) host?.visit(tab.cardId);
  }
  function turn() {
    flushSync(() => show({ face: isChat ? 'terminal' : 'chat' }));
    view.current?.focus();
  }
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
        ...(review?.files ? [{ text: changesText(review), hint: 'Review its changes', run: openReview }] : []),
        ...badges,
        { text: folder, hint: agent.cwd },
        { text: name, hint },
        ...placeFacts(agent, ports),
        ...GATE_FACTS[agent.gate],
        ...(usage ? [{ text: usage, hint: usage }] : []),
      ]}
      look={AGENT_LOOKS[agent.status]}
      step={briefDetail(agent) ?? environment?.label ?? folder}
      menu={
        <>
          <button className="button quiet" onClick={turn}>
            {isChat ? 'Terminal' : 'Chat'}
          </button>
          <AgentMenu
            agent={agent}
            turn={{
              name: isChat ? 'Show terminal' : 'Show chat',
              icon: isChat ? SquareTerminal : MessageCircle,
              run: turn,
            }}
            review={review && openReview}
            find={isChat ? undefined : () => view.current?.find?.()}
          />
        </>
      }
      onEnter={() => view.current?.focus()}
    >
      {environment && <Workplace environment={environment} openPort={(port) => void openPort(port)} />}
      <Collisions id={id} />
      {isChat ? (
        <AgentChat agent={agent} sought={shown.sought} ref={view}>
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
