/** `skerry plugin new` and `skerry plugin dev`. */
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import { messageOf, SkerryError } from '../contract/errors.ts';
import { MANIFEST_FILE, slug } from '../contract/plugin-manifest.ts';
import { hasNativeCode } from '../contract/plugin-preview.ts';
import { visible } from '../contract/visible.ts';
import { installation } from '../platform/installation.ts';
import { call } from './daemon-address.ts';
import { paint, print } from './format.ts';

const POLL_MS = 200;

export function createPlugin(given: string) {
  const folder = resolve(given);
  const { data: id, error } = slug.safeParse(basename(folder));
  if (!id)
    throw new SkerryError(
      'BAD_REQUEST',
      `The folder's name becomes the plugin's id, so it ${error?.issues[0]?.message}.`,
    );
  if (existsSync(folder)) throw new SkerryError('BAD_REQUEST', `${folder} exists already. Name a new folder.`);

  cpSync(join(installation.root, 'examples/plugins/hello'), folder, { recursive: true });
  for (const name of ['plugin.d.ts', 'plugin.schema.json'])
    cpSync(join(installation.root, 'types', name), join(folder, name));
  const manifest = JSON.parse(readFileSync(join(folder, MANIFEST_FILE), 'utf8')) as object;
  writeFileSync(
    join(folder, MANIFEST_FILE),
    `${JSON.stringify({ ...manifest, $schema: './plugin.schema.json', id, name: id }, undefined, 2)}\n`,
  );
  return `Made ${folder}. Try it with \`skerry plugin dev ${given}\`.`;
}

/** Running this is the person's consent to each version that they save, for as long as it runs. */
export async function develop(given: string) {
  const source = resolve(given);
  let id = '';
  let log = '';
  let isChanged = true;

  async function load() {
    const installed = await call('plugin.install', { source });
    const { sha256 } = installed;
    id = installed.id;
    const plugin = (await call('plugin.list', {})).plugins.find((each) => each.id === id);
    if (plugin && hasNativeCode(plugin.manifest)) await call('plugin.trust', { id, sha256 });
    const { note } = await call('plugin.enable', { id });
    print(
      paint(
        'bold',
        visible(`Loaded ${id}, with: ${installed.permissions.join(', ') || 'no permissions'}. ${note ?? ''}`),
      ),
    );
  }

  async function followLog() {
    const { text } = await call('plugin.log', { id });
    process.stdout.write(visible(text.startsWith(log) ? text.slice(log.length) : text));
    log = text;
  }

  print('Each change is installed, enabled and trusted at once. Ctrl+C leaves the last one installed.');
  watch(source, { ignoreInitial: true, ignored: (path) => path !== source && basename(path).startsWith('.') }).on(
    'all',
    () => (isChanged = true),
  );
  for (; ; await sleep(POLL_MS)) {
    if (isChanged) {
      isChanged = false;
      await load().catch((error: unknown) => print(paint('red', visible(messageOf(error)))));
    }
    if (id) await followLog();
  }
}
