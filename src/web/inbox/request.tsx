/** What waits for the person, answered in place. It is the same in every view. */
import './request.css';
import { useEffect, useState, type KeyboardEvent } from 'react';
import type { Item } from '../../contract/inbox.ts';
import { useSession } from '../session/session.ts';
import { useSubmit } from '../session/use-submit.ts';
import { Problem, Prose } from '../ui/prose.tsx';
import { Questions } from './questions.tsx';
import { SubjectView } from './subject.tsx';

/** A click or key this soon after a request appears was meant for whatever was there before. */
const DEAF_MS = 400;

const VERDICT_KEYS: Record<string, string> = { y: 'allow', n: 'deny' };

function Request({ item: { id, kind, title, subject, concern }, waiting }: { item: Item; waiting: number }) {
  const { call } = useSession();
  const { busy, error, submit } = useSubmit();
  const [armed, setArmed] = useState(false);
  const deaf = !armed || busy;

  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), DEAF_MS);
    return () => clearTimeout(timer);
  }, []);

  function send(answer: string | string[]) {
    if (armed) submit(() => call('inbox.answer', { id, answer }));
  }

  function onKeyDown({ key, repeat, ctrlKey, metaKey, altKey }: KeyboardEvent) {
    const verdict = VERDICT_KEYS[key.toLowerCase()];
    if (verdict && kind === 'approval' && !(repeat || ctrlKey || metaKey || altKey)) send(verdict);
  }

  if (kind !== 'approval' && subject.type !== 'questions') {
    return (
      <p className="request-lead">
        <strong>Answer in the terminal.</strong> <Prose text={subject.type === 'text' ? subject.text : title} />
      </p>
    );
  }

  const place = waiting > 1 && <span className="dim">1 of {waiting}</span>;
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- Y and N are shortcuts for its buttons.
    <section
      className="request"
      aria-label={kind === 'question' ? 'Question' : 'Request'}
      tabIndex={-1}
      onKeyDown={onKeyDown}
    >
      {subject.type === 'questions' ? (
        <Questions questions={subject.questions} deaf={deaf} place={place} onAnswer={send} />
      ) : (
        <>
          <SubjectView subject={subject} />
          {concern && (
            <p className="request-concern">
              <Prose text={concern} />
            </p>
          )}
          <div className="actions">
            {place}
            <button
              className="button quiet"
              aria-disabled={deaf}
              title="Allow exactly this in this project, from now on"
              onClick={() => send('always')}
            >
              Always here
            </button>
            <button className="button" aria-disabled={deaf} aria-keyshortcuts="N" onClick={() => send('deny')}>
              Deny <kbd aria-hidden>N</kbd>
            </button>
            <button className="button primary" aria-disabled={deaf} aria-keyshortcuts="Y" onClick={() => send('allow')}>
              Allow <kbd aria-hidden>Y</kbd>
            </button>
          </div>
        </>
      )}
      <Problem text={error} />
    </section>
  );
}

/** One at a time, so that the next never slides under a pointer that is about to click. */
export function Requests({ items }: { items: Item[] }) {
  const first = items.find(({ kind }) => kind !== 'task') ?? items[0];
  return first && <Request key={first.id} item={first} waiting={items.length} />;
}
