import { CirclePause, Download, FileDiff, Pin, PinOff, Search } from 'lucide-react';
import { useState } from 'react';
import type { Agent } from '../../contract/agent.ts';
import { download } from '../chat/download.ts';
import { useDecorations } from '../plugins/decorations.ts';
import { KeepDialog } from '../review/keep-dialog.tsx';
import { byId, useSession, useWorkspace } from '../session/session.ts';
import { CardMenu, endingVerbs, type Verb } from './card-menu.tsx';

/** `turn` changes between the terminal and the chat. */
type Props = { agent: Agent; find?: () => void; review?: () => void; turn: Verb };

export function AgentMenu({ agent, find, review, turn }: Props) {
  const { id, title, running, status, environment } = agent;
  const [isRemoving, setRemoving] = useState(false);
  // Nothing of Skerry's is kept on an SSH host.
  const asksWhatToKeep = environment !== undefined && environment.kind !== 'ssh';
  const { call, attempt } = useSession();
  const { verbs } = useDecorations(id);
  const restore = useWorkspace(({ terminals }) => byId(terminals, agent.terminalId)?.restore);
  const inTurn = status === 'working' || status === 'needs-you';
  const ending = running ? 'This ends the agent and whatever it is doing. ' : '';
  return (
    <>
      <CardMenu
        title={title}
        rename={(renamed) => call('agent.rename', { id, title: renamed })}
        verbs={[
          turn,
          find !== undefined && { name: 'Find', icon: Search, run: find },
          review !== undefined && { name: 'Review changes', icon: FileDiff, run: review },
          inTurn && { name: 'Interrupt', icon: CirclePause, run: () => attempt('agent.interrupt', { id }) },
          {
            name: 'Export as Markdown',
            icon: Download,
            run: () => attempt('agent.export', { id }).then((reply) => reply && download(`${title}.md`, reply.text)),
          },
          running && {
            name: restore ? 'Leave ended after a reboot' : 'Continue after a reboot',
            icon: restore ? PinOff : Pin,
            run: () => attempt('terminal.keep', { id: agent.terminalId, restore: !restore }),
          },
          ...verbs,
          ...endingVerbs({
            running,
            ending,
            close: () => attempt('agent.close', { id }),
            remove: () => (asksWhatToKeep ? setRemoving(true) : attempt('agent.remove', { id })),
            asksItself: asksWhatToKeep,
          }),
        ]}
      />
      {isRemoving && (
        <KeepDialog
          title={`Remove “${title}”?`}
          lead={`${ending}Its card and history are deleted.`}
          agents={[agent]}
          remove={(keep) => call('agent.remove', { id, keep })}
          onClose={() => setRemoving(false)}
        />
      )}
    </>
  );
}
