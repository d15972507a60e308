import './review.css';
import { X } from 'lucide-react';
import { use, useRef, useState } from 'react';
import { agentOfDiffCard } from '../../contract/review-card.ts';
import { CardFrame } from '../cards/card-frame.tsx';
import { MenuHostContext } from '../cards/card-menu.tsx';
import type { CardProps } from '../cards/cue.ts';
import { byId, useSession, useWorkspace } from '../session/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { AGENT_LOOKS } from '../ui/status.tsx';
import { Changes } from './changes.tsx';
import { changesText } from './counts.tsx';
import { TrialBar, useRivals } from './trial-bar.tsx';
import { Collisions } from './workplace.tsx';

export function DiffCard({ id: cardId }: CardProps) {
  const { attempt } = useSession();
  const host = use(MenuHostContext);
  const body = useRef<HTMLDivElement>(null);
  const own = agentOfDiffCard(cardId);
  const rivals = useRivals(own);
  const [shownId, setShownId] = useState(own);
  const id = rivals.some((rival) => rival.id === shownId) ? shownId : own;
  const agent = useWorkspace(({ agents }) => byId(agents, id));
  const review = useWorkspace(({ reviews }) => byId(reviews, id));
  if (!agent) return null;

  const summary = review && changesText(review);
  const facts = [agent.environment?.branch, summary].flatMap((text) => (text ? { text } : []));
  // This card goes with its own agent, if that is not the one that is kept.
  const showKept = () => void attempt('review.open', { id }).then((card) => card && host?.visit(card.id));
  return (
    <CardFrame
      mark="diff"
      title={`Changes: ${agent.title}`}
      facts={facts}
      // Amber is for the card that has the request.
      look={{ ...AGENT_LOOKS[agent.status], tone: 'calm' }}
      step={summary}
      menu={<IconButton icon={X} label="Close the diff" onClick={() => void attempt('review.close', { id: own })} />}
      onEnter={() => body.current?.querySelector<HTMLElement>('.diff-files')?.focus({ preventScroll: true })}
    >
      {/* The canvas leaves the wheel to an element of the class `nowheel`. */}
      <div ref={body} className="diff nowheel">
        {rivals.length > 1 && <TrialBar rivals={rivals} shown={agent} onShow={setShownId} onKept={showKept} />}
        <Collisions id={id} />
        {review ? (
          <Changes key={id} agent={agent} review={review} rivals={rivals} />
        ) : (
          <p className="diff-empty">Its checkout has not been read yet, or is no longer there.</p>
        )}
      </div>
    </CardFrame>
  );
}
