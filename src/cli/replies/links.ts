import { shortPath, table } from '../format.ts';
import type { Replies } from './index.ts';

export const linkReplies: Replies = {
  'link.create': ({ id, url, token, paste, expiresAt }) =>
    `${table(
      [],
      [
        ['Link', id],
        ['API', `${url}/api`],
        ['MCP', `${url}/mcp`],
        ['Token', token],
        ...(expiresAt ? [['Ends', new Date(expiresAt).toLocaleString()]] : []),
      ],
    )}\n\nSend the token as \`Authorization: Bearer\`. It is not shown again.${paste ? `\n\nOr paste this into any agent. The hub's operator can read its calls.\n${paste}` : ''}`,
  'link.list': ({ links }) =>
    table(
      ['ID', 'NAME', 'PROFILE', 'FOLDER', 'ENDS', 'HUB'],
      links.map(({ id, name, profile, cwd, expiresAt, relay = '', problem }) => [
        id,
        name,
        profile,
        shortPath(cwd),
        expiresAt ? new Date(expiresAt).toLocaleString() : 'never',
        problem ? `${relay} (${problem})` : relay,
      ]),
      'No links. Make one with `skerry link create NAME`.',
    ),
};
