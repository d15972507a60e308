/** Serves a plugin's files to its frames. The policy gives each an opaque origin, and no network but its declared hosts. */
import { createReadStream, existsSync, realpathSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { Readable } from 'node:stream';
import { getMimeType } from 'hono/utils/mime';
import parseRange from 'range-parser';
import { SkerryError } from '../../contract/errors.ts';
import { routes } from '../../contract/routes.ts';
import { isWithin } from '../../platform/folders.ts';
import { installation } from '../../platform/installation.ts';
import { AUDIO_TYPES, MEDIA_FOLDER } from './media.ts';
import type { Installed, Records } from './records.ts';

function policyOf({ key, manifest }: Installed, origin: string) {
  const own = origin + routes.plugin(key);
  const hosts = manifest.hosts.flatMap((host) =>
    /^(localhost|127\.0\.0\.1)(:|$)/.test(host)
      ? [`http://${host}`, `ws://${host}`]
      : [`https://${host}`, `wss://${host}`],
  );
  return [
    'sandbox allow-scripts allow-forms',
    "default-src 'none'",
    `script-src ${own} ${origin}${routes.pluginSdk} 'unsafe-inline' 'wasm-unsafe-eval'`,
    `style-src ${own} 'unsafe-inline'`,
    ...['img', 'media', 'font', 'connect'].map((kind) => [`${kind}-src`, own, 'data: blob:', ...hosts].join(' ')),
    "base-uri 'none'",
    "form-action 'none'",
    `frame-ancestors ${origin}`,
  ].join('; ');
}

/** `path` is real, so a link that has taken a file's place since is refused. */
function fileResponse(path: string, range: string | null, more: Record<string, string> = {}) {
  if (!existsSync(path) || realpathSync(path) !== path || !statSync(path).isFile()) return undefined;
  const { size } = statSync(path);
  const headers = {
    'content-type': AUDIO_TYPES[extname(path).toLowerCase()] ?? getMimeType(path) ?? 'application/octet-stream',
    // A frame's origin is null, and it knows this address only if it is the plugin's own.
    'access-control-allow-origin': '*',
    'accept-ranges': 'bytes',
    'cache-control': 'no-store',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
    'x-dns-prefetch-control': 'off',
    ...more,
  };
  const ranges = range === null ? undefined : parseRange(size, range);
  if (ranges === -1)
    return new Response(null, { status: 416, headers: { ...headers, 'content-range': `bytes */${size}` } });
  const [part] = typeof ranges === 'object' ? ranges : [];
  const length = {
    'content-length': String(part ? part.end - part.start + 1 : size),
    ...(part && { 'content-range': `bytes ${part.start}-${part.end}/${size}` }),
  };
  return new Response(Readable.toWeb(createReadStream(path, part)) as ReadableStream, {
    status: part ? 206 : 200,
    headers: { ...headers, ...length },
  });
}

export function servePage(
  request: Request,
  records: Records,
  trackFile: (plugin: Installed, id: string) => string | undefined,
) {
  const { origin, pathname } = new URL(request.url);
  const plugin = records.all().find(({ key, enabled }) => enabled && pathname.startsWith(routes.plugin(key)));

  function locate(found: Installed) {
    const name = decodeURIComponent(
      pathname.slice(routes.plugin(found.key).length).replaceAll(/%(?![\da-f]{2})|%00/gi, '%25'),
    );
    if (name.startsWith(MEDIA_FOLDER)) return trackFile(found, name.slice(MEDIA_FOLDER.length));
    const folder = realpathSync(records.folderOf(found));
    const path = join(folder, name);
    return isWithin(path, folder) ? path : undefined;
  }

  const path = pathname === routes.pluginSdk ? realpathSync(installation.pluginSdk) : plugin && locate(plugin);
  const response =
    path &&
    fileResponse(path, request.headers.get('range'), plugin && { 'content-security-policy': policyOf(plugin, origin) });
  if (!response) throw new SkerryError('NOT_FOUND', 'No enabled plugin has such a file.');
  return response;
}
