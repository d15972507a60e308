import type { ReactNode } from 'react';
import type { Subject } from '../../contract/inbox.ts';
import { wordsOf } from '../../contract/subject-words.ts';
import { visible } from '../../contract/visible.ts';
import { useShortPath } from '../session/session.ts';

export function Diff({ hunks }: { hunks: string }) {
  return hunks
    .replace(/\n$/, '')
    .split('\n')
    .map((line, index) => (
      <div key={index} data-change={line[0]}>
        {visible(line) || ' '}
      </div>
    ));
}

export const Verbatim = ({ dim, children }: { dim?: boolean; children: ReactNode }) => (
  // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it.
  <pre className={dim ? 'request-text dim' : 'request-text'} tabIndex={0}>
    {children}
  </pre>
);

/** All that would happen. Nothing is cut: what is long wraps and scrolls, and its length is stated. */
export function SubjectView({ subject }: { subject: Exclude<Subject, { type: 'questions' }> }) {
  const short = useShortPath();
  const { lead, text } = wordsOf(subject, short);
  const lines = text.trimEnd().split('\n').length;

  return (
    <>
      <p className="request-lead">
        {visible(lead)}
        {lines > 1 && ` · ${lines} lines`}
      </p>
      {text && <Verbatim>{subject.type === 'edit' ? <Diff hunks={text} /> : visible(text)}</Verbatim>}
    </>
  );
}
