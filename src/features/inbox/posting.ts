/** Questions and tasks that an asker leaves in the inbox. It goes on with its work, and the answer wakes it. */
import { idOf, type Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Question, Task } from '../../contract/inbox.ts';
import type { Fields } from '../../contract/registry.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { askerOf, itemOf, type Items } from './items.ts';

const USUAL_OPTIONS: Record<Task, string[]> = {
  signin: ['Signed in', 'Skip'],
  approve: ['Approve', 'Decline'],
  choose: [],
  info: ['Got it'],
};

/** More than this many do not fit in a row of buttons. */
const MAX_BUTTONS = 3;

type Asked = Pick<Fields<'inbox.ask'>, 'prompt' | 'options' | 'layout'> & Pick<Question, 'detail'>;

function layoutFor(options: Question['options']) {
  if (options.some(({ picture }) => picture)) return 'grid';
  return options.length <= MAX_BUTTONS && options.every(({ description }) => !description) ? 'confirm' : 'choice';
}

function questionOf({ prompt, detail, options: given = [], layout }: Asked): Question {
  const options = given.map((option) => (typeof option === 'string' ? { label: option } : option));
  if (new Set(options.map(({ label }) => label.toLowerCase())).size < options.length)
    throw new SkerryError('BAD_REQUEST', 'Two options have the same label, so an answer could not tell them apart.');
  return { prompt, detail, options, multiple: false, layout: layout ?? layoutFor(options) };
}

export function postingHandlers({ db }: Kernel, items: Items): Omit<Handlers<'inbox'>, 'inbox.list' | 'inbox.answer'> {
  function post(caller: Caller, asked: Asked, task?: Task) {
    const subject = { type: 'questions' as const, questions: [questionOf(asked)] };
    return {
      id: items.raise({ from: askerOf(caller), kind: task ? 'task' : 'question', subject }, { posted: 1, task }),
    };
  }

  function own(id: string, caller: Caller) {
    const row = items.getOpen(id);
    if (row.posted && row.askerId === idOf(caller)) return row;
    throw new SkerryError(
      'FORBIDDEN',
      `${id} is not a question or task of yours. inbox.list with \`mine\` shows those.`,
    );
  }

  return {
    'inbox.ask': (asked, { caller }) => post(caller, asked),

    'inbox.request'({ kind, title, detail, options = USUAL_OPTIONS[kind] }, { caller }) {
      if (options.length === 0)
        throw new SkerryError('BAD_REQUEST', `A task of the kind ${kind} needs options. Give some.`);
      return post(caller, { prompt: title, detail, options }, kind);
    },

    // An answer is bound to what was shown, so the new wording is a new item.
    'inbox.update'({ id, title, detail, options }, { caller }) {
      const row = own(id, caller);
      const { subject } = itemOf(row);
      const [before] = subject.type === 'questions' ? subject.questions : [];
      return db.transaction(() => {
        items.close(row, undefined, caller);
        const changed = { prompt: title ?? before?.prompt ?? '', detail: detail ?? before?.detail };
        return post(caller, { ...before, ...changed, ...(options && { options, layout: undefined }) }, row.task);
      });
    },

    'inbox.withdraw': ({ id }, { caller }) => items.close(own(id, caller), undefined, caller),
  };
}
