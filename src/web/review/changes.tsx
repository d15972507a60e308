/** The diff card's body: what to compare, the files, one file's lines, and what can be done with it all. */
import { Columns2, Rows2, Undo2 } from 'lucide-react';
import { useState } from 'react';
import type { Agent } from '../../contract/agent.ts';
import type { Review } from '../../contract/review.ts';
import { visible } from '../../contract/visible.ts';
import { useSession } from '../session/session.ts';
import { useLoaded } from '../session/use-loaded.ts';
import { useSubmit } from '../session/use-submit.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { Problem } from '../ui/prose.tsx';
import { useDrafts } from './drafts.ts';
import { FileDiff } from './file-diff.tsx';
import { FileList } from './file-list.tsx';
import { Landing } from './landing.tsx';

const SPLIT_KEY = 'skerry.sideBySide';

type Span = { turn?: number; against?: string };

type Props = { agent: Agent; review: Review; rivals: Agent[]; isNarrow?: boolean };

const timeOf = (at: number) => new Date(at).toLocaleTimeString(undefined, { timeStyle: 'short' });

export function Changes({ agent, review, rivals, isNarrow }: Props) {
  const { id, status, environment } = agent;
  const { call } = useSession();
  const { busy, error, submit } = useSubmit();
  const drafts = useDrafts(id);
  const [span, setSpan] = useState<Span>({});
  const [path, setPath] = useState<string>();
  const [isSplit, setSplit] = useState(() => !isNarrow && localStorage.getItem(SPLIT_KEY) !== 'no');
  const listing = useLoaded('review.files', { id, ...span }, JSON.stringify(review));
  const turns = useLoaded('review.turns', { id }, `${review.tree} ${status}`).output?.turns ?? [];
  const { trees = '', files = [] } = listing.output ?? {};
  const file = files.find((each) => each.path === path) ?? files[0];
  const { turn } = span;
  const comments = drafts.written;
  const all = environment?.base ? `All changes from ${environment.base}` : 'Uncommitted changes';

  function toggleSplit() {
    if (!isNarrow) localStorage.setItem(SPLIT_KEY, isSplit ? 'no' : 'yes');
    setSplit(!isSplit);
  }

  const option = (value: Span, text: string) => (
    <option key={JSON.stringify(value)} value={JSON.stringify(value)}>
      {visible(text)}
    </option>
  );

  return (
    <>
      <div className="diff-bar">
        <select
          className="input"
          aria-label="Show"
          value={JSON.stringify(span)}
          onChange={({ target }) => setSpan(JSON.parse(target.value) as Span)}
        >
          {option({}, all)}
          {rivals.map(
            (rival) => rival.id !== id && option({ against: rival.id }, `Difference from ${rival.provider}'s`),
          )}
          {turns.map((each) =>
            option({ turn: each.turn }, `Turn at ${timeOf(each.at)}${each.undone ? ' (undone)' : ''}: ${each.summary}`),
          )}
        </select>
        <IconButton
          icon={isSplit ? Rows2 : Columns2}
          label={isSplit ? 'Show unified' : 'Show side by side'}
          onClick={toggleSplit}
        />
        {turn !== undefined && (
          <button
            className="button"
            aria-disabled={busy}
            onClick={() => submit(() => call('review.undo', { id, turn }).then(() => setSpan({})))}
          >
            <Undo2 size={14} /> Undo this turn
          </button>
        )}
        <span className="diff-gap" />
        {comments.length > 0 && (
          <button
            className="button primary"
            aria-disabled={busy}
            onClick={() =>
              submit(() => call('review.comment', { id, comments }).then(() => drafts.remove(...comments)))
            }
          >
            Send {comments.length} {comments.length === 1 ? 'comment' : 'comments'}
          </button>
        )}
        <Landing agent={agent} review={review} />
      </div>
      <Problem text={error ?? listing.error} />
      {file ? (
        <div className="diff-panes">
          <FileList
            files={files}
            chosen={file}
            commented={new Set(comments.map((each) => each.path))}
            onChoose={setPath}
          />
          <FileDiff key={file.path} id={id} trees={trees} file={file} isSplit={isSplit} drafts={drafts} />
        </div>
      ) : (
        !listing.error && (
          <p className="diff-empty">
            {listing.output ? 'No changes. They appear here as the agent makes them.' : 'Looking…'}
          </p>
        )
      )}
    </>
  );
}
