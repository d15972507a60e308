import { mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installClis } from './clis.ts';

export const ROOT = join(import.meta.dirname, '../..');

/**
 * A temporary HOME with one project, and an environment that holds nothing of this machine's user.
 * With `modelUrl`, the pinned agent CLIs named in `clis` are on its PATH.
 */
export function createSandbox({ modelUrl = '', node = process.execPath, clis = ['claude'] } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'skerry-')));
  const userHome = join(root, 'home');
  const folders = {
    root,
    userHome,
    project: join(userHome, 'code/shop'),
    bin: join(root, 'bin'),
    tmp: join(root, 'tmp'),
  };
  for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true });
  symlinkSync(node, join(folders.bin, 'node'));
  writeFileSync(join(userHome, '.bashrc'), "PS1='$ '\n");

  const home = join(userHome, '.skerry');
  const env: Record<string, string> = {
    HOME: userHome,
    PATH: `${folders.bin}:/usr/bin:/bin`,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    TMPDIR: folders.tmp,
    SKERRY_HOME: home,
    // Agent CLIs that are installed on this machine must never be found.
    SKERRY_CLI_PATH: folders.bin,
    ...(modelUrl ? installClis(clis, folders, modelUrl) : {}),
  };
  return { ...folders, home, env };
}

/** Gives the sandbox's person Claude Code settings of their own. */
export function writeClaudeSettings({ userHome }: Sandbox, settings: object) {
  mkdirSync(join(userHome, '.claude'), { recursive: true });
  writeFileSync(join(userHome, '.claude/settings.json'), JSON.stringify(settings));
}

export type Sandbox = ReturnType<typeof createSandbox>;
