/** An agent's conversation. It is the same in every view. */
import './chat.css';
import type { Agent } from '../../contract/agent.ts';
import { visible } from '../../contract/visible.ts';
import { Problem } from '../ui/prose.tsx';
import { AGENT_LOOKS, Status } from '../ui/status.tsx';
import { EntryView } from './entry-view.tsx';
import { useTranscript } from './use-transcript.ts';

export function Transcript({ agent: { id, status, detail } }: { agent: Agent }) {
  const { entries, error, loadEarlier } = useTranscript(id);
  const results = new Map(
    entries?.flatMap((entry) => (entry.type === 'result' ? [[entry.callId, entry] as const] : [])),
  );

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it.
    <div className="chat" role="log" aria-label="Conversation" tabIndex={0}>
      <div>
        {loadEarlier && (
          <button className="button quiet" onClick={() => void loadEarlier()}>
            Show earlier messages
          </button>
        )}
        {entries?.map(
          (entry) =>
            entry.type !== 'result' && (
              <EntryView
                key={entry.id}
                entry={entry}
                result={entry.type === 'tool' ? results.get(entry.callId) : undefined}
              />
            ),
        )}
        {entries?.length === 0 && status !== 'working' && (
          <p className="chat-empty">
            {status === 'unknown'
              ? 'This CLI gives Skerry no transcript. Use its terminal.'
              : 'Nothing has been said yet.'}
          </p>
        )}
        {status === 'working' && (
          <p className="chat-step">
            <Status look={AGENT_LOOKS.working} />
            <span className="dim truncate">{visible(detail ?? '')}</span>
          </p>
        )}
        <Problem text={error} />
      </div>
    </div>
  );
}
