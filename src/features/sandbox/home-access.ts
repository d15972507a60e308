/** What a sandbox gets of the person's home: its own CLI's folder, caches, and no credentials. */
import { existsSync, readdirSync, readlinkSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import type { Env } from '../../platform/environment.ts';
import { isWithin } from '../../platform/folders.ts';
import { AGENT_NOTES, CACHES, CREDENTIALS } from '../guard/index.ts';
import type { Confinement } from '../terminals/index.ts';
import { entryAt, made, real, type Access } from './access.ts';
import { CLIS, type Cli } from './clis.ts';
import type { Reserve } from './project-access.ts';

/**
 * Programs outside run what they find in a cache, so no sandbox writes to one of the person's. Those that a variable
 * can move stay readable, and the project gets its own. The others are empty inside, and last for the run.
 */
const CACHE_VARIABLES: Record<string, string[]> = {
  '.cache': ['XDG_CACHE_HOME'],
  '.npm': ['npm_config_cache'],
  '.local/share/pnpm/store': ['npm_config_store_dir', 'pnpm_config_store_dir'],
  '.yarn/berry/cache': ['YARN_GLOBAL_FOLDER'],
  '.bun/install/cache': ['BUN_INSTALL_CACHE_DIR'],
  '.cargo/registry': ['CARGO_HOME'],
  'go/pkg': ['GOPATH'],
  '.gradle/caches': ['GRADLE_USER_HOME'],
};

const SETTINGS = /\.(?:json|toml|yaml)$/;

const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile();

const isLink = (path: string) => entryAt(path)?.isSymbolicLink();

export const userHomeOf = (env: Env) => realpathSync(env.HOME ?? homedir());

/** bubblewrap puts a folder in memory in the place of another. Seatbelt can only forbid, so there the CLI is sent elsewhere. */
const canMount = () => process.platform === 'linux';

const XDG = { '~/.config': 'XDG_CONFIG_HOME', '~/.local/share': 'XDG_DATA_HOME', '~/.local/state': 'XDG_STATE_HOME' };

/** Where a path that begins with `~` is, for a CLI that follows the XDG variables. */
export function placeOf(place: string, env: Env) {
  const [usual = '~', variable = ''] =
    Object.entries(XDG).find(([each, name]) => env[name] && isWithin(place, each)) ?? [];
  return join(env[variable] ?? userHomeOf(env), place.slice(usual.length));
}

export function cliFolder({ folder, movedBy: [variable, below = ''] }: Cli, env: Env) {
  const path = env[variable] ? resolve(env[variable], below) : join(userHomeOf(env), folder);
  return existsSync(path) ? realpathSync(path) : path;
}

export const cacheVariables = (folder: string) =>
  Object.fromEntries(
    Object.entries(CACHE_VARIABLES).flatMap(([place, names]) =>
      names.map((name) => [name, join(folder, place.replace(/^\./, '').replaceAll('/', '-'))]),
    ),
  );

function sharedFolder(folder: string, locked: string[]): Access {
  for (const name of locked) {
    if (!name.endsWith('.json')) made(join(folder, name));
    else if (!entryAt(join(folder, name))) writeFileSync(join(folder, name), '{}', { mode: 0o600 });
  }
  return { writable: [folder], locked: locked.map((name) => join(folder, name)) };
}

/** Fills `place` with a folder's entries, where a CLI can then make any file, and none that a later run would obey. */
function likeness(folder: string, place: string, isLeftOut?: (name: string) => unknown): Access {
  const entries = readdirSync(folder)
    .filter((name) => !isLeftOut?.(name))
    .map((name) => join(folder, name));
  const settings = entries.filter((path) => SETTINGS.test(path) && !isLink(path) && isFile(path));
  const others = entries.filter((path) => !settings.includes(path));
  const there = (path: string) => join(place, basename(path));
  const copies: Access['copies'] = settings.map((path) => [there(path), path]);
  if (place !== folder) return { writable: [place], links: others.map((path) => [there(path), path]), copies };
  return {
    hidden: [folder],
    shown: others.filter((path) => !isLink(path)),
    links: others.filter(isLink).map((path) => [path, readlinkSync(path)]),
    copies,
  };
}

function ownFolder(cli: Cli, env: Env, launch: string): Access[] {
  const folder = made(cliFolder(cli, env));
  if (cli.locked) return [sharedFolder(folder, cli.locked)];
  const [variable, below = ''] = cli.movedBy;
  const notes = AGENT_NOTES.filter((place) => isWithin(place, cli.folder) && !place.includes('*'));
  const perRun = canMount() ? cli.perRun : undefined;
  const kept = [...cli.kept, ...notes.map((place) => place.slice(cli.folder.length + 1))];
  if (cli.perRun && !perRun) kept.push(cli.perRun);
  const paths = kept.map((name) => (name.includes('.') ? join(folder, name) : made(join(folder, name))));
  const isMounted = (name: string) => canMount() && kept.includes(name) && !isLink(join(folder, name));

  const moved = canMount() ? folder : join(launch, 'cli');
  const place = canMount() ? folder : made(join(moved, below));
  const parts: Access[] = [
    { writable: real(paths), env: canMount() ? {} : { [variable]: moved } },
    likeness(folder, place, (name) => cli.fresh?.test(name) || name === perRun || isMounted(name)),
  ];
  if (perRun) {
    const own = made(join(launch, perRun));
    parts.push({ writable: [own], links: [[join(folder, perRun), own]] });
  }
  if (!cli.beside || env[variable]) return parts;
  const beside = [join(userHomeOf(env), cli.beside)].filter(isFile);
  return [...parts, { copies: beside.map((path) => [join(place, basename(path)), path]), env: { [variable]: moved } }];
}

/** OpenCode stops if it cannot give a folder of settings a `.gitignore`. */
function touchedFolder(folder: string, project: string, reserve: Reserve): Access {
  if (!entryAt(folder)?.isDirectory()) return {};
  if (canMount()) return likeness(folder, folder);
  const file = join(folder, '.gitignore');
  if (entryAt(file)) return {};
  if (!isWithin(folder, project)) return { writable: [file] };
  reserve(file);
  return {};
}

export function homeAccess(cli: Cli | undefined, confinement: Confinement, launch: string, reserve: Reserve): Access[] {
  const { project, env } = confinement;
  const at = (place: string) => resolve(userHomeOf(env), place);
  const others = Object.values(CLIS).filter((each) => each !== cli);
  const hidden = [
    // A sandbox has a /proc of its own.
    ...CREDENTIALS.filter((place) => !place.startsWith('/proc/') && !(cli && isWithin(place, cli.folder))).map(at),
    ...others.flatMap((each) => [cliFolder(each, env), ...[each.folder, each.beside ?? []].flat().map(at)]),
    ...CACHES.filter((place) => !(place in CACHE_VARIABLES)).map(at),
  ];
  if (!cli) return [{ hidden }];
  const own = (place: string) => realpathSync(made(placeOf(place, env)));
  const state = cli.state ? [own(cli.state)] : [];
  const emptied = (cli.emptied ?? []).map(own);
  return [
    { hidden: [...hidden, ...emptied] },
    canMount() ? { hidden: state } : { writable: state, locked: emptied },
    ...ownFolder(cli, env, launch),
    ...(cli.touched ?? []).map((place) =>
      touchedFolder(place.startsWith('~') ? own(place) : join(project, place), project, reserve),
    ),
  ];
}
