/** Builds for `npm pack` and for an install from git, where npm may not have installed the build tools. */
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const script = (name) => execFileSync(process.execPath, [join(import.meta.dirname, name)], { stdio: ['ignore', 2, 2] });

// When install.js runs npm, whoever ran install.js builds next.
if (!process.env.SKERRY_INSTALLING) {
  if (!existsSync(join(import.meta.dirname, '../node_modules/vite'))) script('install.js');
  script('build.js');
}
