/** An agent's conversation. It is the same in every view. */
import './chat.css';
import type { Agent } from '../../contract/agent.ts';
import type { Entry } from '../../contract/transcript.ts';
import { visible } from '../../contract/visible.ts';
import { Problem } from '../ui/prose.tsx';
import { AGENT_LOOKS, Status } from '../ui/status.tsx';
import { EntryView } from './entry-view.tsx';
import { Steps, type Run } from './steps.tsx';
import { useSought, type Sought } from './use-sought.ts';
import { useTranscript } from './use-transcript.ts';

type Row = Exclude<Entry, { type: 'result' }> | Run;

/** When narrated, tool calls in a row are one run, which the narrator's next step ends. */
function rowsOf(entries: Entry[], narrated: boolean) {
  const rows: Row[] = [];
  for (const entry of entries) {
    const last = rows.at(-1);
    const run = last?.type === 'run' && !last.told ? last : undefined;
    if (entry.type === 'notice' && entry.step) {
      if (run) run.told = entry.text;
    } else if (entry.type === 'tool' && narrated) {
      if (run) run.calls.push(entry);
      else rows.push({ type: 'run', id: entry.id, calls: [entry] });
    } else if (entry.type !== 'result') rows.push(entry);
  }
  return rows;
}

type Props = { agent: Agent; narrated?: boolean; sought?: Sought };

/** A `narrated` one has short steps in place of tool rows, and leaves the status to its view. */
export function Transcript({ agent: { id, status, detail }, narrated = false, sought }: Props) {
  const transcript = useTranscript(id);
  const { entries, error, loadEarlier } = transcript;
  const log = useSought(sought, transcript);
  const results = new Map(
    entries?.flatMap((entry) => (entry.type === 'result' ? [[entry.callId, entry] as const] : [])),
  );

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it.
    <div ref={log} className="chat" role="log" aria-label="Conversation" tabIndex={0}>
      <div>
        {loadEarlier && (
          <button className="button quiet" onClick={() => void loadEarlier()}>
            Show earlier messages
          </button>
        )}
        {rowsOf(entries ?? [], narrated).map((row) =>
          row.type === 'run' ? (
            <Steps key={row.id} run={row} results={results} />
          ) : (
            <EntryView key={row.id} entry={row} result={row.type === 'tool' ? results.get(row.callId) : undefined} />
          ),
        )}
        {entries?.length === 0 && status !== 'working' && (
          <p className="chat-empty">
            {status === 'unknown'
              ? 'This CLI gives Skerry no transcript. Use its terminal.'
              : 'Nothing has been said yet.'}
          </p>
        )}
        {status === 'working' && !narrated && (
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
