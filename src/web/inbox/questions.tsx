import { useId, useState, type ReactNode } from 'react';
import type { Question } from '../../contract/inbox.ts';
import { visible } from '../../contract/visible.ts';
import { Choice } from '../ui/choice.tsx';

type Draft = { picked: string[]; words: string };

const BLANK: Draft = { picked: [], words: '' };

const answerOf = ({ picked, words }: Draft) => [...picked, words.trim()].filter(Boolean).join(', ');

function Field({ question, draft, onChange }: { question: Question; draft: Draft; onChange: (draft: Draft) => void }) {
  const { prompt, options, multiple } = question;
  const name = useId();

  function toggle(chosen: string) {
    const picked = options
      .map(({ label }) => label)
      .filter((label) => draft.picked.includes(label) !== (label === chosen));
    onChange(multiple ? { ...draft, picked } : { picked: [chosen], words: '' });
  }

  return (
    <fieldset className="question">
      <legend>{visible(prompt)}</legend>
      <div className="choices">
        {options.map(({ label, description }) => (
          <Choice
            key={label}
            name={name}
            type={multiple ? 'checkbox' : 'radio'}
            label={visible(label)}
            hint={description && visible(description)}
            checked={draft.picked.includes(label)}
            onChange={() => toggle(label)}
          />
        ))}
      </div>
      <input
        className="input"
        aria-label="Your own answer"
        placeholder={options.length > 0 ? 'Or answer in your own words' : 'Your answer'}
        value={draft.words}
        onChange={({ target }) => onChange({ picked: multiple ? draft.picked : [], words: target.value })}
      />
    </fieldset>
  );
}

type Props = { questions: Question[]; deaf: boolean; place: ReactNode; onAnswer: (answers: string[]) => void };

export function Questions({ questions, deaf, place, onAnswer }: Props) {
  const [drafts, setDrafts] = useState(() => questions.map(() => BLANK));
  const answers = drafts.map(answerOf);
  const answered = answers.filter(Boolean).length;

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onAnswer(answers);
      }}
    >
      <fieldset className="questions" disabled={deaf}>
        {questions.map((question, index) => (
          <Field
            key={index}
            question={question}
            draft={drafts[index] ?? BLANK}
            onChange={(draft) => setDrafts(drafts.with(index, draft))}
          />
        ))}
      </fieldset>
      <div className="actions">
        {place}
        {questions.length > 1 && (
          <span className="dim">
            {answered} of {questions.length} answered
          </span>
        )}
        <button className="button primary" disabled={deaf || answered < questions.length}>
          Answer
        </button>
      </div>
    </form>
  );
}
