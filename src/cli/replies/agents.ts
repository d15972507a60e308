import { bareTool, briefDetail } from '../../contract/narration.ts';
import type { Output } from '../../contract/registry.ts';
import type { Entry } from '../../contract/transcript.ts';
import { visible } from '../../contract/visible.ts';
import { indent, loose, paint, shortPath, statusCell, table } from '../format.ts';
import type { Replies } from './index.ts';
import { matchesText } from './terminals.ts';

export const agentsText = ({ agents }: Output<'agent.list'>) =>
  table(
    ['ID', 'STATUS', 'PROVIDER', 'TITLE', 'FOLDER', 'DETAIL'],
    agents.map(({ id, status, provider, title, cwd, detail, environment }) => [
      id,
      statusCell(status),
      provider,
      loose(title),
      loose(environment?.remote ? `${environment.label}:${cwd}` : (environment?.label ?? shortPath(cwd))),
      loose(briefDetail({ detail, cwd })),
    ]),
    'No agents. Start one with `skerry agent launch claude`.',
  );

const RESULT_LINES = 4;

function entryText(entry: Entry) {
  const text = visible(entry.text);
  switch (entry.type) {
    case 'user':
      return paint('bold', `\n> ${text}`);
    case 'assistant':
      return `\n${text}`;
    case 'tool':
      return paint('dim', visible(`● ${bareTool(entry.name)} ${entry.summary}`.trimEnd()));
    case 'result':
      return paint(entry.failed ? 'red' : 'dim', indent(text.split('\n', RESULT_LINES).join('\n')));
    case 'notice':
      return paint(entry.failed ? 'red' : 'dim', `\n${text}`);
  }
}

function transcriptText({ entries, before }: Output<'agent.transcript'>) {
  const earlier = before ? [paint('dim', `For what came earlier, add --before=${before}`)] : [];
  return [...earlier, ...entries.map(entryText)].join('\n').trim() || 'Nothing has been said.';
}

export const agentReplies: Replies = {
  'agent.broadcast': ({ deliveries }) =>
    table(
      [],
      deliveries.map(({ id, delivery }) => [id, delivery]),
      'No agent is running.',
    ),
  'agent.export': ({ text }) => (process.stdout.isTTY ? visible(text) : text).trimEnd(),
  'agent.queue': ({ messages }) =>
    table(
      ['SEQ', 'FROM', 'TEXT'],
      messages.map(({ seq, sender, text }) => [seq, sender, text]),
      'Nothing is queued.',
    ),
  'agent.search': matchesText,
  'agent.transcript': transcriptText,
  'agent.launch': ({ id }) => id,
  'agent.list': agentsText,
  'agent.result': ({ text }) => visible(text),
  'agent.send': ({ delivery }) =>
    delivery === 'delivered' ? 'Delivered.' : 'Queued. It is delivered as soon as the agent can take it.',
  'agent.wait': ({ status, detail, timedOut }) =>
    table([], [[statusCell(status), detail, timedOut ? '(the time ran out)' : '']]),
  'lead.start': ({ id }) => id,
  'chat.list': ({ lines }) =>
    lines
      .map(
        ({ name, at, text }) =>
          `${paint('bold', visible(name))}  ${paint('dim', new Date(at).toLocaleString())}\n${indent(visible(text))}`,
      )
      .join('\n\n') || 'Nothing has been said.',
};
