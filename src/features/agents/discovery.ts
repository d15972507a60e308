/** Finding an agent CLI without running anything, so no shell's start-up files and no `--version` that may hang. */
import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { SkerryError } from '../../contract/errors.ts';
import type { Env } from '../../platform/environment.ts';
import { findProgram, foldersOnPath } from '../../platform/folders.ts';
import type { Provider } from './provider.ts';

const UNDER_HOME = [
  '.local/bin',
  '.claude/local',
  '.opencode/bin',
  '.grok/bin',
  '.npm-global/bin',
  '.bun/bin',
  '.volta/bin',
  '.cargo/bin',
  '.local/share/pnpm',
  'Library/pnpm',
];
const SYSTEM = ['/opt/homebrew/bin', '/usr/local/bin', '/home/linuxbrew/.linuxbrew/bin'];

/** Version managers keep a folder for each Node, each with its own global packages. */
const NODE_VERSIONS = [
  ['.nvm/versions/node', 'bin'],
  ['.local/share/mise/installs/node', 'bin'],
  ['.local/share/fnm/node-versions', 'installation/bin'],
  ['.asdf/installs/nodejs', 'bin'],
] as const;

function newestFirst(folder: string) {
  try {
    return readdirSync(folder).toSorted((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  } catch {
    return [];
  }
}

/** SKERRY_CLI_PATH, when set, is the whole list. */
function placesFor(env: Env) {
  if (env.SKERRY_CLI_PATH) return foldersOnPath(env.SKERRY_CLI_PATH);
  const home = env.HOME ?? homedir();
  const managed = NODE_VERSIONS.flatMap(([folder, bin]) =>
    newestFirst(join(home, folder)).map((version) => join(home, folder, version, bin)),
  );
  return [
    ...new Set([...foldersOnPath(env.PATH), ...UNDER_HOME.map((folder) => join(home, folder)), ...managed, ...SYSTEM]),
  ];
}

export const findCli = ({ command }: Provider, env: Env) => findProgram(command, placesFor(env));

/** One that is not on PATH gets its own folder put first there, so that it starts with the `node` it was installed for. */
export function requireCli(provider: Provider, env: Env) {
  const file = findCli(provider, env);
  if (!file) {
    const { name, command, install } = provider;
    throw new SkerryError(
      'NOT_FOUND',
      `${name} was not found. Install it with \`${install}\`. Skerry looked for ${command} in: ${placesFor(env).join(', ')}.`,
    );
  }
  const path = foldersOnPath(env.PATH).includes(dirname(file))
    ? env.PATH
    : [dirname(file), env.PATH].filter(Boolean).join(':');
  return { file, env: { ...env, PATH: path ?? '' } };
}
