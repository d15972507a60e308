/**
 * Builds on every change. The daemon restarts itself when the build changes, and open pages then reload.
 * It uses a home of its own, so that work on Skerry does not disturb the Skerry you work in.
 */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { watch } from 'chokidar';

const root = join(import.meta.dirname, '..');
const { SKERRY_URL: _, ...outer } = process.env;
const env = { ...outer, SKERRY_TOKEN: undefined, SKERRY_HOME: process.env.SKERRY_DEV_HOME ?? join(root, '.cache/dev') };
const node = (script, ...args) =>
  spawnSync(process.execPath, [join(root, script), ...args], { env, stdio: 'inherit' }).status === 0;

if (!node('scripts/build.js') || !node('dist/cli.cjs')) process.exit(1);

// Node's own recursive watch loses a file once an editor has saved it by renaming another over it.
const watcher = watch('.', { cwd: join(root, 'src'), ignoreInitial: true });
watcher.on('ready', () =>
  console.log(`Watching src. For the CLI: SKERRY_HOME=${env.SKERRY_HOME} node dist/cli.cjs. Ctrl+C ends it all.`),
);

let pending;
watcher.on('all', (_event, file) => {
  clearTimeout(pending);
  pending = setTimeout(() => {
    if (!node('scripts/build.js')) return;
    console.log(
      file.startsWith('keeper')
        ? 'Built. A change to the keeper takes effect at the next `npm run dev`.'
        : `Built after ${file} changed.`,
    );
  }, 50);
});

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => process.exit(node('dist/cli.cjs', 'quit', '--yes') ? 0 : 1));
}
