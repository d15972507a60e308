/** Asks what stays of environments whose agents are being removed, and names the work that exists only there. */
import { useState } from 'react';
import type { Agent } from '../../contract/agent.ts';
import type { Environment, Keep } from '../../contract/environment.ts';
import { visible } from '../../contract/visible.ts';
import { useLoaded } from '../session/use-loaded.ts';
import { useSubmit } from '../session/use-submit.ts';
import { Choice } from '../ui/choice.tsx';
import { Cancel, Modal } from '../ui/modal.tsx';
import { Problem } from '../ui/prose.tsx';

function choicesFor({ branch }: Pick<Environment, 'branch'> = {}): [Keep, label: string, hint: string][] {
  const all = 'Delete it later with skerry environment remove.';
  if (branch === undefined)
    return [
      ['all', 'Keep it', all],
      ['nothing', 'Delete it', 'With every file that is only there.'],
    ];
  return [
    ['all', 'Keep the worktree', all],
    ['branch', 'Keep only the branch', 'Commits what is uncommitted. Ignored files are deleted.'],
    ['nothing', 'Keep nothing', 'Deletes the folder and the branch.'],
  ];
}

function Unsaved({ agent: { id, environment } }: { agent: Agent }) {
  const { output, error } = useLoaded('environment.inspect', { id });
  const lines = output?.unsaved.length === 0 ? ['It holds no work that would be lost.'] : output?.unsaved;
  return (
    <div className="unsaved">
      <strong className="mono">{visible(environment?.label ?? '')}</strong>
      <ul>
        {(lines ?? (error ? [] : ['Looking…'])).map((line) => (
          <li key={line}>{visible(line)}</li>
        ))}
      </ul>
      <Problem text={error} />
    </div>
  );
}

type Props = {
  title: string;
  lead: string;
  agents: Agent[];
  remove: (keep: Keep) => Promise<unknown>;
  onClose: () => void;
};

export function KeepDialog({ title, lead, agents, remove, onClose }: Props) {
  const { busy, error, submit } = useSubmit();
  const [keep, setKeep] = useState<Keep>('all');
  return (
    <Modal title={visible(title)} wide onClose={onClose}>
      <p className="dim">{lead}</p>
      {agents.map((agent) => (
        <Unsaved key={agent.id} agent={agent} />
      ))}
      <div className="choices keep-choices">
        {choicesFor(agents[0]?.environment).map(([value, label, hint]) => (
          <Choice
            key={value}
            name="keep"
            label={label}
            hint={hint}
            checked={keep === value}
            onChange={() => setKeep(value)}
          />
        ))}
      </div>
      <Problem text={error} />
      <div className="actions">
        <Cancel />
        <button
          className="button primary"
          aria-disabled={busy}
          onClick={() => submit(() => remove(keep).then(onClose))}
        >
          Remove
        </button>
      </div>
    </Modal>
  );
}
