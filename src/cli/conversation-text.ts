import type { Output } from '../contract/registry.ts';
import type { Entry } from '../contract/transcript.ts';
import { visible } from '../contract/visible.ts';
import { indent, paint, table } from './format.ts';

const RESULT_LINES = 4;

function entryText(entry: Entry) {
  const text = visible(entry.text);
  switch (entry.type) {
    case 'user':
      return paint('bold', `\n> ${text}`);
    case 'assistant':
      return `\n${text}`;
    case 'tool':
      return paint('dim', visible(`● ${entry.name} ${entry.summary}`));
    case 'result':
      return paint(entry.failed ? 'red' : 'dim', indent(text.split('\n', RESULT_LINES).join('\n')));
    case 'notice':
      return paint(entry.failed ? 'red' : 'dim', `\n${text}`);
  }
}

export function transcriptText({ entries, before }: Output<'agent.transcript'>) {
  const earlier = before ? [paint('dim', `For what came earlier, add --before=${before}`)] : [];
  return [...earlier, ...entries.map(entryText)].join('\n').trim() || 'Nothing has been said.';
}

const lengthOf = (minutes: number) =>
  minutes % 1440 === 0 ? `${minutes / 1440} d` : `${Math.round(minutes / 6) / 10} h`;

export function limitsText({ limits }: Output<'provider.limits'>) {
  const rows = limits.flatMap(({ name, windows, stale, reportedAt = 0, reason }) => {
    const note = stale ? `stale: as of ${new Date(reportedAt).toLocaleString()}` : '';
    if (reason) return [[name, '', '', '', reason]];
    return windows.map(({ minutes, usedPercent, resetsAt }) => [
      name,
      lengthOf(minutes),
      `${Math.round(usedPercent)}%`,
      resetsAt ? new Date(resetsAt).toLocaleString() : '',
      note,
    ]);
  });
  return table(['PROVIDER', 'WINDOW', 'USED', 'RESETS', ''], rows);
}
