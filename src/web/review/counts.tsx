import type { Review } from '../../contract/review.ts';

export const filesText = (count: number) => `${count.toLocaleString()} ${count === 1 ? 'file' : 'files'}`;

export const changesText = ({ files, added, removed }: Review) =>
  files === 0 ? 'No changes' : `${filesText(files)} +${added.toLocaleString()} −${removed.toLocaleString()}`;

export function Counts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="diff-counts">
      {added > 0 && <ins>+{added}</ins>}
      {removed > 0 && <del>−{removed}</del>}
    </span>
  );
}
