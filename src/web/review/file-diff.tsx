import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useMemo, useRef, useState } from 'react';
import type { ChangedFile } from '../../contract/review.ts';
import { visible } from '../../contract/visible.ts';
import { useLoaded } from '../session/use-loaded.ts';
import { Problem } from '../ui/prose.tsx';
import { DiffRow } from './diff-row.tsx';
import type { Drafts } from './drafts.ts';
import type { Token } from './highlight.ts';
import { linesOf, sideBySide, type Line, type Row } from './lines.ts';

const LINE_HEIGHT = 20;
const WHOLE_FILE = 1_000_000;

const OPAQUE = {
  binary: 'A binary file, with no lines to show.',
  large: 'It is over 20 MB, so it is neither shown nor kept in checkpoints. A commit includes it.',
  repository: 'A repository of its own, so its files are not shown, kept in checkpoints or committed. Use git there.',
};

type Props = { id: string; trees: string; file: ChangedFile; isSplit: boolean; drafts: Drafts };

function useTokens(path: string, lines: Line[]) {
  const [tokens, setTokens] = useState<Map<Line, Token[]>>();
  useEffect(() => {
    let isWanted = true;
    void import('./highlight.ts').then(({ highlight }) => isWanted && setTokens(highlight(path, lines)));
    return () => void (isWanted = false);
  }, [path, lines]);
  return tokens;
}

function Lines({
  id,
  trees,
  file: { path, oldPath = path, change },
  isSplit,
  drafts,
  context,
}: Props & { context?: number }) {
  const { output, error } = useLoaded('review.diff', { id, trees, paths: [path, oldPath], context });
  const patch = output?.text;
  const lines = useMemo(() => linesOf(patch ?? ''), [patch]);
  const hasTwoSides = isSplit && change !== 'added' && change !== 'removed';
  const rows = useMemo(
    () => (hasTwoSides ? sideBySide(lines) : lines.map((line): Row => [line])),
    [lines, hasTwoSides],
  );
  const tokens = useTokens(path, lines);
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- That concerns React's compiler, which the build does not use.
  const shown = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 12,
  });

  return (
    <div ref={scroller} className="diff-lines">
      <Problem text={error} />
      {output && rows.length === 0 && <p className="diff-empty">None of its lines has changed.</p>}
      <div style={{ height: shown.getTotalSize() }}>
        {shown.getVirtualItems().map(({ index, start }) => (
          <div key={index} ref={shown.measureElement} data-index={index} style={{ translate: `0 ${start}px` }}>
            <DiffRow row={rows[index] ?? [undefined, undefined]} path={path} drafts={drafts} tokens={tokens} />
          </div>
        ))}
      </div>
    </div>
  );
}

export function FileDiff(props: Props) {
  const { path, oldPath, opaque, change } = props.file;
  const [isWhole, setWhole] = useState(false);
  const reason = opaque && opaque !== 'submodule' && OPAQUE[opaque];
  return (
    <section className="diff-file" aria-label={visible(path)}>
      <header>
        <span className="mono truncate">{visible(oldPath ? `${oldPath} → ${path}` : path)}</span>
        {!opaque && change === 'changed' && (
          <button className="button quiet" onClick={() => setWhole(!isWhole)}>
            {isWhole ? 'Changes only' : 'Whole file'}
          </button>
        )}
      </header>
      {reason ? (
        <p className="diff-empty">{reason}</p>
      ) : (
        <Lines {...props} context={isWhole ? WHOLE_FILE : undefined} />
      )}
    </section>
  );
}
