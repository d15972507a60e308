import type { Item } from '../../contract/inbox.ts';
import type { Output } from '../../contract/registry.ts';
import { wordsOf } from '../../contract/subject-words.ts';
import { visible } from '../../contract/visible.ts';
import { indent, paint, shortPath } from '../format.ts';
import type { Replies } from './index.ts';

function subjectOf({ subject }: Item) {
  if (subject.type !== 'questions') return wordsOf(subject, shortPath);
  const lines = subject.questions.flatMap(({ prompt, detail, options, multiple }) => [
    multiple ? `${prompt} (several may be chosen, joined by commas)` : prompt,
    ...(detail ? [detail] : []),
    ...options.map(({ label, description }) => `  - ${label}${description ? `: ${description}` : ''}`),
  ]);
  return { lead: 'Asks', text: lines.join('\n') };
}

function howToAnswer({ id, kind, agentId, subject, desktopOnly }: Item) {
  if (subject.type === 'questions') return `skerry inbox answer ${id}${' ANSWER'.repeat(subject.questions.length)}`;
  if (kind !== 'approval') return `skerry attach ${agentId}`;
  return `skerry inbox answer ${id} ${desktopOnly ? 'allow|deny' : 'allow|deny|always'}`;
}

function itemText(item: Item & { answer?: string }) {
  const { lead, text } = subjectOf(item);
  const heading = `${paint('yellow', `◆ ${item.id}`)}  ${paint('bold', visible(item.asker))}`;
  return [
    heading,
    `  ${visible(lead)}`,
    indent(visible(text)),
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
