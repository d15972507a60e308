import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../harness/fixtures.ts';
import { ROOT } from '../harness/sandbox.ts';

test('the dev script builds after each save that renames a file into place', async ({ fresh }) => {
  // A project of its own with a tiny build, since the other tests are running from the real one.
  const at = (path: string) => join(fresh.project, path);
  for (const folder of ['src/web', 'dist']) mkdirSync(at(folder), { recursive: true });
  for (const file of ['package.json', 'scripts/dev.js']) cpSync(join(ROOT, file), at(file));
  symlinkSync(join(ROOT, 'node_modules'), at('node_modules'));
  writeFileSync(at('dist/cli.cjs'), '');
  writeFileSync(at('scripts/build.js'), "console.log((await import('../src/web/main.js')).default)");
  writeFileSync(at('src/web/main.js'), "export default 'first'");

  const dev = spawn(process.execPath, [at('scripts/dev.js')], { env: fresh.env });
  const closed = once(dev, 'close');
  let output = '';
  dev.stdout.on('data', (chunk) => (output += chunk));
  try {
    await expect.poll(() => output).toContain('Watching src');
    for (const save of ['second', 'third', 'fourth']) {
      writeFileSync(at('saving'), `export default '${save}'`);
      renameSync(at('saving'), at('src/web/main.js'));
      await expect.poll(() => output).toContain(`${save}\nBuilt after web/main.js changed.`);
    }
  } finally {
    dev.kill();
    await closed;
  }
});
