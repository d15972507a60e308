import { X } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { Comment } from '../../contract/review.ts';
import { visible } from '../../contract/visible.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { isAt, type Drafts, type Spot } from './drafts.ts';
import type { Token } from './highlight.ts';
import type { Line, Row } from './lines.ts';

/** A minified file is one line, and laying all of it out would hold the page up. */
const MAX_LINE_CHARS = 2000;
const MAX_QUOTE_CHARS = 200;

const SIGNS = { added: '+', removed: '−', same: '', heading: '' };

type Shared = { path: string; drafts: Drafts; tokens?: Map<Line, Token[]> };

const spotOf = (path: string, line: Line): Spot => ({
  path,
  side: line.new ? 'new' : 'old',
  line: line.new ?? line.old ?? 1,
  quote: line.text.slice(0, MAX_QUOTE_CHARS),
});

function Code({ text, tokens }: { text: string; tokens?: Token[] }) {
  const cut = text.length - MAX_LINE_CHARS;
  if (cut > 0) return `${visible(text.slice(0, MAX_LINE_CHARS))} … ${cut.toLocaleString()} more characters`;
  return (tokens ?? [{ text }]).map((token, index) => (
    <span key={index} className={token.className}>
      {visible(token.text)}
    </span>
  ));
}

function Cell({ line, numbers, path, drafts, tokens }: Shared & { line?: Line; numbers: ('old' | 'new')[] }) {
  if (!line) return <div className="diff-cell" data-kind="none" />;
  const spot = spotOf(path, line);
  return (
    <div className="diff-cell" data-kind={line.kind}>
      <button
        aria-label={`Comment on ${spot.side === 'old' ? 'removed ' : ''}line ${spot.line}`}
        title="Comment on this line"
        // Side by side, an unchanged line is there twice.
        tabIndex={numbers.includes(spot.side) ? 0 : -1}
        onClick={() => drafts.all.some((each) => isAt(each, spot)) || drafts.write(spot, '')}
      >
        {numbers.map((side) => (
          <span key={side} data-number={line[side]} />
        ))}
        <b>{SIGNS[line.kind]}</b>
      </button>
      <code>
        <Code text={line.text} tokens={tokens?.get(line)} />
      </code>
    </div>
  );
}

function CommentBox({ comment, drafts }: { comment: Comment; drafts: Drafts }) {
  const input = useRef<HTMLTextAreaElement>(null);
  // Only a new one takes the focus, and not one that scrolls back into sight.
  useEffect(() => {
    if (input.current?.value === '') input.current.focus({ preventScroll: true });
  }, []);
  return (
    <div className="diff-comment">
      <textarea
        ref={input}
        className="input"
        rows={Math.max(2, comment.text.split('\n').length)}
        aria-label={`Your comment on line ${comment.line}`}
        placeholder="What should it change here?"
        value={comment.text}
        onChange={({ target }) => drafts.write(comment, target.value)}
        onBlur={() => comment.text.trim() || drafts.remove(comment)}
      />
      <IconButton icon={X} label="Delete this comment" onClick={() => drafts.remove(comment)} />
    </div>
  );
}

export function DiffRow({ row, ...shared }: Shared & { row: Row }) {
  const [left, right] = row;
  if (left?.kind === 'heading') return <p className="diff-heading">{left.text}</p>;
  const spots = row.flatMap((line) => (line ? spotOf(shared.path, line) : []));
  return (
    <>
      <div className="diff-row">
        <Cell {...shared} line={left} numbers={row.length === 1 ? ['old', 'new'] : ['old']} />
        {row.length === 2 && <Cell {...shared} line={right} numbers={['new']} />}
      </div>
      {shared.drafts.all
        .filter((comment) => spots.some((spot) => isAt(comment, spot)))
        .map((comment) => (
          <CommentBox key={comment.side} comment={comment} drafts={shared.drafts} />
        ))}
    </>
  );
}
