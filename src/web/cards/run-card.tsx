import { Trash2 } from 'lucide-react';
import { use } from 'react';
import { Requests } from '../inbox/request.tsx';
import { byId, useSession, useShortPath, useWorkspace } from '../session/session.ts';
import { runLook, runSummary, RunView } from '../workflows/run-view.tsx';
import { CardFrame } from './card-frame.tsx';
import { CardMenu, MenuHostContext } from './card-menu.tsx';
import type { CardProps } from './cue.ts';

export function RunCard({ id }: CardProps) {
  const { attempt } = useSession();
  const short = useShortPath();
  const host = use(MenuHostContext);
  const run = useWorkspace(({ runs }) => byId(runs, id));
  const items = useWorkspace((workspace) => workspace.items.filter(({ askerId }) => askerId === id));
  if (!run) return null;

  const first = items.length > 0 ? '.request' : '.run button:enabled';
  const remove = {
    name: 'Remove',
    icon: Trash2,
    warning: "Its result, its journal and its agents' cards are deleted. Worktrees stay.",
    run: () => attempt('workflow.remove', { id }),
  };
  return (
    <CardFrame
      mark="workflow"
      title={run.name}
      facts={[{ text: runSummary(run), hint: run.file && short(run.file) }]}
      look={runLook(run)}
      step={runSummary(run)}
      menu={<CardMenu title={run.name} verbs={[run.status !== 'running' && remove]} />}
      onEnter={() => document.querySelector<HTMLElement>(`[data-id="${id}"] ${first}`)?.focus()}
    >
      <RunView run={run} visit={(agentId) => host?.visit(agentId)} />
      {items.length > 0 && (
        <footer className="card-footer nowheel">
          <Requests items={items} />
        </footer>
      )}
    </CardFrame>
  );
}
