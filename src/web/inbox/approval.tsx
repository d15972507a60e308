import type { ComponentProps, ReactNode } from 'react';
import type { Item } from '../../contract/inbox.ts';
import { Prose } from '../ui/prose.tsx';
import { SubjectView } from './subject.tsx';

type Props = ComponentProps<typeof SubjectView> &
  Pick<Item, 'concern' | 'desktopOnly'> & { deaf: boolean; place: ReactNode; onAnswer: (verdict: string) => void };

export function Approval({ subject, concern, desktopOnly, deaf, place, onAnswer }: Props) {
  return (
    <>
      <SubjectView subject={subject} />
      {concern && (
        <p className="request-concern">
          <Prose text={concern} />
        </p>
      )}
      <div className="actions">
        {place}
        {!desktopOnly && (
          <button
            className="button quiet"
            aria-disabled={deaf}
            title="Allow exactly this in this project, from now on"
            onClick={() => onAnswer('always')}
          >
            Always here
          </button>
        )}
        <span className="request-verdicts">
          <button className="button" aria-disabled={deaf} aria-keyshortcuts="N" onClick={() => onAnswer('deny')}>
            Deny <kbd aria-hidden>N</kbd>
          </button>
          <button
            className="button primary"
            aria-disabled={deaf}
            aria-keyshortcuts="Y"
            onClick={() => onAnswer('allow')}
          >
            Allow <kbd aria-hidden>Y</kbd>
          </button>
        </span>
      </div>
    </>
  );
}
