import type { Output } from '../../contract/registry.ts';
import { shortPath, table } from '../format.ts';
import type { Replies } from './index.ts';

const lengthOf = (minutes: number) =>
  minutes % 1440 === 0 ? `${minutes / 1440} d` : `${Math.round(minutes / 6) / 10} h`;

function limitsText({ limits }: Output<'provider.limits'>) {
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

export const providerReplies: Replies = {
  'provider.conversations': ({ conversations }) =>
    table(
      ['ID', 'LAST USED', 'TITLE'],
      conversations.map(({ id, updatedAt, title }) => [id, new Date(updatedAt).toLocaleString(), title]),
      'No past conversations here.',
    ),
  'provider.limits': limitsText,
  'provider.list': ({ providers }) =>
    table(
      ['ID', 'NAME', 'WHERE'],
      providers.map(({ id, name, path, install }) => [
        id,
        name,
        path ? shortPath(path) : `not found; install it with: ${install}`,
      ]),
    ),
  'endpoint.list': ({ endpoints }) =>
    table(
      ['NAME', 'PROTOCOL', 'URL', 'MODEL'],
      endpoints.map(({ name, protocol, baseUrl, model }) => [name, protocol, baseUrl, model]),
      'No endpoints. `skerry endpoint save --help` shows how to add one.',
    ),
};
