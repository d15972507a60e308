import { renderUnicodeCompact } from 'uqr';
import { routeOf } from '../../contract/device-route.ts';
import { paint, table } from '../format.ts';
import type { Replies } from './index.ts';

/** White on black whatever the terminal's theme, or a camera would see it inverted. */
function qrOf(link: string) {
  const lines = renderUnicodeCompact(link, { border: 2 }).split('\n');
  return lines.map((line) => (process.stdout.isTTY ? `\u001B[97;40m${line}\u001B[0m` : line)).join('\n');
}

export const deviceReplies: Replies = {
  'device.pair': ({ links, port, grants, expiresAt }) =>
    [
      ...links.map((link) => `${paint('bold', routeOf(link, port))} Then scan this:\n${qrOf(link)}\n${link}`),
      ...(links.some((link) => link.startsWith('https:'))
        ? []
        : ['For Tailscale Serve or another HTTPS proxy, name its address: `skerry device pair https://HOST`.']),
      `The code works once, until ${new Date(expiresAt).toLocaleTimeString()}. Allow the device in your inbox if it shows the same digits.\nIts grants will be: ${grants.join(', ') || 'none'}. \`skerry device grant\` changes them.`,
    ].join('\n\n'),

  'device.list': ({ devices, addresses, port, problem }) =>
    [
      devices.length === 0
        ? 'No device is paired. Run `skerry device pair`.'
        : table(
            ['ID', 'NAME', 'GRANTS', 'PUSH', 'CONNECTED'],
            devices.map(({ id, name, grants, notified, seenAt }) => [
              id,
              name,
              grants.join(', '),
              notified ? 'on' : 'off',
              new Date(seenAt).toLocaleString(),
            ]),
          ),
      problem ?? (port ? `Listening on 127.0.0.1:${port}, for ${addresses.join(' and ')}.` : 'The listener is off.'),
    ].join('\n'),
};
