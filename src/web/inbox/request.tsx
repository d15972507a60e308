/** What waits for the person, answered in place. It is the same in every view. */
import './request.css';
import { ChevronRight } from 'lucide-react';
import { useEffect, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Item } from '../../contract/inbox.ts';
import { useMay } from '../session/may.ts';
import { useSession } from '../session/session.ts';
import { useSubmit } from '../session/use-submit.ts';
import { Problem, Prose } from '../ui/prose.tsx';
import { Approval } from './approval.tsx';
import { Decision } from './decision.tsx';
import { Questions } from './questions.tsx';
import { SubjectView } from './subject.tsx';

/** A click or key this soon after a request appears was meant for whatever was there before. */
const DEAF_MS = 400;

const VERDICT_KEYS: Record<string, string> = { y: 'allow', n: 'deny' };

/** `place` is its place among those that wait, as the button that shows the next. */
function Request({ item, place }: { item: Item; place: ReactNode }) {
  const { id, kind, title, subject, desktopOnly } = item;
  const { call } = useSession();
  const { busy, error, submit } = useSubmit();
  // Only the desktop may pair a device.
  const mayAnswer = useMay(desktopOnly ? 'device.pair' : 'inbox.answer');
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
        <strong>Answer in the terminal.</strong> <Prose text={subject.type === 'text' ? subject.text : title} /> {place}
      </p>
    );
  }

  if (!mayAnswer) {
    return (
      <section className="request" aria-label="Request">
        {subject.type === 'questions' ? (
          <p>
            <Prose text={title} />
          </p>
        ) : (
          <SubjectView subject={subject} />
        )}
        <p className="request-lead">This device may not answer. {place}</p>
      </section>
    );
  }

  function form() {
    const answering = { deaf, place, onAnswer: send };
    if (subject.type !== 'questions') return <Approval {...item} subject={subject} {...answering} />;
    const [question] = subject.questions;
    if (question?.layout) return <Decision question={question} {...answering} />;
    return <Questions questions={subject.questions} {...answering} />;
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- Y and N are shortcuts for its buttons.
    <section
      className="request"
      aria-label={kind === 'question' ? 'Question' : 'Request'}
      tabIndex={-1}
      onKeyDown={onKeyDown}
    >
      {form()}
      <Problem text={error} />
    </section>
  );
}

/** What holds an agent up comes first. */
const URGENCY: Item['kind'][] = ['approval', 'outcome', 'question', 'task'];

/** One at a time, and it stays until it is gone or passed over, so that none slides under a pointer that is about to click. */
export function Requests({ items: given, heading }: { items: Item[]; heading?: (item: Item) => ReactNode }) {
  const [shownId, show] = useState<string>();
  const items = given.toSorted((a, b) => URGENCY.indexOf(a.kind) - URGENCY.indexOf(b.kind));
  const at = Math.max(
    0,
    items.findIndex(({ id }) => id === shownId),
  );
  const item = items[at];
  if (item?.id !== shownId) show(item?.id);
  if (!item) return null;

  const place = items.length > 1 && (
    <button
      type="button"
      className="button quiet"
      title="Show the next"
      onClick={() => show(items[(at + 1) % items.length]?.id)}
    >
      {at + 1} of {items.length} <ChevronRight size={13} />
    </button>
  );
  return (
    <>
      {heading?.(item)}
      <Request key={item.id} item={item} place={place} />
    </>
  );
}
