import type { Item } from '../../contract/inbox.ts';
import type { Output } from '../../contract/registry.ts';
import { visible } from '../../contract/visible.ts';
import { indent, paint, shortPath } from '../format.ts';
import type { Replies } from './index.ts';

function subjectOf({ subject }: Item): [lead: string, body: string] {
  switch (subject.type) {
    case 'command':
      return [`Wants to run, in ${shortPath(subject.cwd)}`, subject.command];
    case 'edit':
      return [`Wants to edit ${shortPath(subject.path)}`, subject.diff];
    case 'text':
      return [subject.lead, subject.text];
    case 'questions': {
      const lines = subject.questions.flatMap(({ prompt, detail, options, multiple }) => [
        multiple ? `${prompt} (several may be chosen, joined by commas)` : prompt,
        ...(detail ? [detail] : []),
        ...options.map(({ label, description }) => `  - ${label}${description ? `: ${description}` : ''}`),
      ]);
      return ['Asks', lines.join('\n')];
    }
  }
}

function howToAnswer({ id, kind, agentId, subject }: Item) {
  if (subject.type === 'questions') return `skerry inbox answer ${id}${' ANSWER'.repeat(subject.questions.length)}`;
  return kind === 'approval' ? `skerry inbox answer ${id} allow|deny|always` : `skerry attach ${agentId}`;
}

function itemText(item: Item & { answer?: string }) {
  const [lead, body] = subjectOf(item);
  const heading = `${paint('yellow', `◆ ${item.id}`)}  ${paint('bold', visible(item.asker))}`;
  return [
    heading,
    `  ${visible(lead)}`,
    indent(visible(body)),
    ...(item.concern ? [`  ${paint('yellow', visible(item.concern))}`] : []),
    paint('dim', `  ${item.answer === undefined ? howToAnswer(item) : `Answered: ${visible(item.answer)}`}`),
  ].join('\n');
}

export const itemsText = ({ items }: Output<'inbox.list'>) => items.map(itemText).join('\n\n') || 'Nothing needs you.';

export const inboxReplies: Replies = {
  'inbox.ask': ({ id }) => id,
  'inbox.request': ({ id }) => id,
  'inbox.update': ({ id }) => id,
  'inbox.list': itemsText,
};
