import { visible } from '../../contract/visible.ts';
import { table } from '../format.ts';
import { seenText } from './desktops.ts';
import type { Replies } from './index.ts';

export const browserReplies: Replies = {
  'browser.open': ({ id, view }) => `${id}\n${visible(view)}`,
  'browser.screenshot': seenText,
  'browser.tabs': ({ tabs }) =>
    table(
      ['ID', 'STATUS', 'ATTACHED TO', 'TITLE', 'URL'],
      tabs.map(({ id, status, agentId, title, url }) => [id, status, agentId, title, url]),
      'No tabs. Open one with `skerry browser open URL`.',
    ),
  'tool.list': ({ tools }) =>
    table(
      ['SOURCE', 'TOOL', 'DESCRIPTION', 'STALE'],
      tools.map(({ source, name, params, description, stale }) => [
        source,
        `${name}(${params.join(', ')})`,
        description,
        stale,
      ]),
      'No saved tools.',
    ),
  'registry.search': ({ tools }) =>
    table(
      ['FOR', 'NAME', 'DOES', 'HASH'],
      tools.map(({ source, name, description, hash }) => [source, name, description, hash]),
      'No ready-made tool matches.',
    ),
};
