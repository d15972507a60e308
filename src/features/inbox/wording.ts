import { SkerryError } from '../../contract/errors.ts';
import type { Item, Subject } from '../../contract/inbox.ts';

const MAX_TITLE_CHARS = 200;

function summaryOf(subject: Subject) {
  switch (subject.type) {
    case 'command':
      return `Run ${subject.command}`;
    case 'edit':
      return `Edit ${subject.path}`;
    case 'text':
      return subject.lead;
    case 'questions':
      return subject.questions.map(({ prompt }) => prompt).join(' ');
  }
}

/** One line for lists. The subject holds the whole of it. */
export function titleOf(subject: Subject) {
  const line = summaryOf(subject)
    .slice(0, MAX_TITLE_CHARS + 1)
    .replaceAll(/\s+/g, ' ');
  return line.length > MAX_TITLE_CHARS ? `${line.slice(0, MAX_TITLE_CHARS)}…` : line;
}

/** One answer for each thing that the item asks. Case does not matter in a verdict or an option's label. */
export function checkAnswer({ id, kind, subject }: Item, answer: string | string[]) {
  const answers = [answer].flat();
  if (subject.type === 'questions') {
    const { questions } = subject;
    if (answers.length !== questions.length) {
      throw new SkerryError(
        'BAD_REQUEST',
        `${id} needs ${questions.length} answers, one for each question, and got ${answers.length}.`,
      );
    }
    return answers.map(
      (text, index) =>
        questions[index]?.options.find(({ label }) => label.toLowerCase() === text.toLowerCase())?.label ?? text,
    );
  }
  if (kind !== 'approval') {
    throw new SkerryError(
      'BAD_REQUEST',
      `${id} is answered in the agent's own terminal: on its card, or with \`skerry attach\`.`,
    );
  }
  const verdict = answers.join().toLowerCase();
  if (!['allow', 'deny', 'always'].includes(verdict))
    throw new SkerryError('BAD_REQUEST', `${id} is an approval. Answer allow, deny or always.`);
  return [verdict];
}
