import { Clock, X } from 'lucide-react';
import type { Agent } from '../../contract/agent.ts';
import { visible } from '../../contract/visible.ts';
import { useMay } from '../session/may.ts';
import { useSession } from '../session/session.ts';
import { useLoaded } from '../session/use-loaded.ts';
import { IconButton } from '../ui/icon-button.tsx';

/** The messages that wait for an agent. Each can be taken back. */
export function Queue({ agent }: { agent: Agent }) {
  const { attempt } = useSession();
  const mayUnsend = useMay('agent.unsend');
  const { id, queued } = agent;
  // The list is read again at the agent's next change, so a failure needs no report.
  const messages = useLoaded('agent.queue', { id }, JSON.stringify(agent)).output?.messages ?? [];

  return (
    <ul className="queue" aria-label={queued === 1 ? '1 message waits' : `${queued} messages wait`}>
      {messages.map(({ seq, text }) => (
        <li key={seq}>
          <Clock size={13} aria-label="Queued" />
          <span className="truncate" title={visible(text)}>
            {visible(text)}
          </span>
          {mayUnsend && (
            <IconButton icon={X} label="Take back" onClick={() => void attempt('agent.unsend', { id, seq })} />
          )}
        </li>
      ))}
    </ul>
  );
}
