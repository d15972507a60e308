import { Trash2 } from 'lucide-react';
import { useState } from 'react';
import { visible } from '../../contract/visible.ts';
import { Requests } from '../inbox/request.tsx';
import { byId, useSession, useWorkspace } from '../session/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { Mark } from '../ui/mark.tsx';
import { Status } from '../ui/status.tsx';
import { runLook, runSummary, RunView } from '../workflows/run-view.tsx';
import { useIsland } from './context.ts';

export function RunPanel() {
  const { attempt } = useSession();
  const { tab: id = '', move } = useIsland();
  const run = useWorkspace(({ runs }) => byId(runs, id));
  const items = useWorkspace((workspace) => workspace.items.filter(({ askerId }) => askerId === id));
  const [isAsking, setAsking] = useState(false);
  if (!run) return <p className="island-empty">This run was removed.</p>;
  return (
    <>
      <h2 className="island-asker">
        <Mark of="workflow" />
        <span className="truncate">
          {visible(run.name)} <small className="dim">{runSummary(run)}</small>
        </span>
        <Status look={runLook(run)} />
        {run.status !== 'running' && !isAsking && (
          <IconButton icon={Trash2} label="Delete this run" onClick={() => setAsking(true)} />
        )}
        {isAsking && (
          <button className="button" onClick={() => void attempt('workflow.remove', { id })}>
            Delete it and its result
          </button>
        )}
      </h2>
      <RunView run={run} visit={(tab) => move({ type: 'enter', tab })} />
      <div className="island-standing">
        <Requests items={items} />
      </div>
    </>
  );
}
