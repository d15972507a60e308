import '../review/review.css';
import { visible } from '../../contract/visible.ts';
import { Changes } from '../review/changes.tsx';
import { byId, useWorkspace } from '../session/session.ts';
import { Mark } from '../ui/mark.tsx';
import { useIsland } from './context.ts';

/** An agent's changes, to comment on and to land. */
export function Review() {
  const { tab = '', move } = useIsland();
  const agent = useWorkspace(({ agents }) => byId(agents, tab));
  const review = useWorkspace(({ reviews }) => byId(reviews, tab));
  if (!agent || !review) return <p className="island-empty">Its checkout is no longer there.</p>;
  return (
    <>
      <h2 className="island-asker">
        <Mark of="diff" />
        <span className="truncate">{visible(agent.title)}</span>
        <button className="button quiet" onClick={() => move({ type: 'enter', tab })}>
          Chat
        </button>
      </h2>
      <div className="island-screen">
        <div className="diff">
          <Changes agent={agent} review={review} rivals={[]} isNarrow />
        </div>
      </div>
    </>
  );
}
