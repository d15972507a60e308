/** Which rule, if any, an access to a path falls under. */
import { resolve } from 'node:path';
import type { Effect, World } from './effects.ts';
import {
  AGENT_NOTES,
  CACHES,
  CREDENTIALS,
  DISK_DEVICE,
  HARMLESS_DEVICE,
  PUBLIC_FILE,
  REPOSITORY_RULES,
  RUNS_LATER,
} from './places.ts';
import type { RuleName } from './rules.ts';
import { EVERY, isExact, UNKNOWN } from './text.ts';

type Names = string[];
type Access = Extract<Effect, { type: 'access' }>;

/** In Skerry's home: what agents may not even read, and what they may not change. */
const SKERRY_OWN = ['private', 'settings.json'];
const SKERRY_RUNS = ['files/bin', 'files/launches'];
const DESKTOP_HOMES = ['files/desktops/*/home'];

export const isChange = (access: Access['access']) => access === 'write' || access === 'move' || access === 'delete';

export const namesOf = (path: string) => path.split('/').filter(Boolean);

/** To a Mac's disk, and to Windows' under WSL, `.GIT` is `.git`. What is guarded is so in any case; what is free is not. */
const isAlike = (a: string, b = '') => a === b || (a.length === b.length && a.toLowerCase() === b.toLowerCase());

/** As in the shell, only a pattern that begins with a dot matches a name that does. */
function mayName(pattern: string, name: string) {
  if (name === '*' || isAlike(pattern, name)) return true;
  if (isExact(pattern) || (name.startsWith('.') && !pattern.startsWith('.'))) return false;
  const [first = '', ...others] = pattern.split(/[\uE000-\uE003]+/);
  const last = others.pop() ?? '';
  return name.startsWith(first) && name.endsWith(last) && others.every((part) => name.includes(part));
}

const mayBeIn = (path: Names, zone: Names) =>
  path.length >= zone.length && zone.every((name, at) => mayName(path[at] ?? '', name));
const mayHold = (path: Names, zone: Names) =>
  path.length <= zone.length && path.every((pattern, at) => mayName(pattern, zone[at] ?? ''));
export const isIn = (path: Names, zone: Names) =>
  path.length >= zone.length && zone.every((name, at) => name === '*' || name === path[at]);
const isNamedIn = (path: Names, zone: Names) => zone.every((name, at) => isAlike(name, path[at]));
const isSame = (path: Names, zone: Names) => path.length === zone.length && isIn(path, zone);

/** Links are followed in the part that is known. Deleting or moving a link leaves its target alone. */
export function locate({ path, access }: Pick<Access, 'path' | 'access'>, world: World) {
  const names = namesOf(path);
  const open = names.findIndex((name) => !isExact(name));
  const keepsLast = (access === 'delete' || access === 'move') && !/\/\.{0,2}$/.test(path);
  const known = open >= 0 ? open : names.length - Number(keepsLast);
  return namesOf(resolve(world.realPath(`/${names.slice(0, known).join('/')}`), ...names.slice(known)));
}

/** `roots` are the further folders that the person lets agents change. */
export function createZones(world: World, roots: string[]) {
  const under = (base: string, places: string[]) => places.map((place) => namesOf(resolve(base, place)));
  const [project, home, skerry] = [namesOf(world.project), namesOf(world.userHome), namesOf(world.skerryHome)];
  const git = [...project, '.git'];
  const own = under(world.skerryHome, SKERRY_OWN);
  const ownPrograms = under(world.skerryHome, SKERRY_RUNS);
  // People keep these in their dotfiles, behind a link.
  const credentials = under(
    world.userHome,
    CREDENTIALS.flatMap((place) => [place, world.realPath(resolve(world.userHome, place))]),
  );
  const free = [...under(world.userHome, [...CACHES, ...AGENT_NOTES]), ...under(world.skerryHome, DESKTOP_HOMES)];
  const extra = roots.map((root) => namesOf(world.realPath(root)));
  const runsLater = under(world.project, RUNS_LATER);
  const rulesFolder = namesOf(resolve(world.project, REPOSITORY_RULES, '..'));
  const temps = world.tempFolders.map(namesOf);

  /** A tree in a temporary folder that holds the project or a home is someone's work, and no scratch space. */
  const isScratch = (path: Names) =>
    temps.some((temp) => {
      const top = path.slice(0, temp.length + 1);
      return (
        path.length > temp.length &&
        isIn(path, temp) &&
        top.at(-1) !== EVERY &&
        ![project, home].some((kept) => isIn(kept, top))
      );
    });

  const isOurs = (path: Names) => [project, ...free, ...extra].some((zone) => isIn(path, zone)) || isScratch(path);

  function removal(path: Names, { whole, access }: Access): RuleName | undefined {
    const emptied = path.at(-1) === EVERY ? path.slice(0, -1) : path;
    const isRoot = (zone: Names) => isSame(emptied, zone);
    // Lock files and a rebase's leftovers are deleted in ordinary work.
    const inGit =
      mayBeIn(path, git) && !/\.lock$|^rebase-/.test(path.at(-1) ?? '') && !runsLater.some((zone) => isIn(path, zone));
    if (inGit || (whole && isRoot(project) && (access === 'delete' || emptied === path))) return 'delete-project';
    // Should the unknown name be empty, the folder itself goes.
    if (whole && path.at(-1) === UNKNOWN && [project, ...temps].some((zone) => isSame(path.slice(0, -1), zone)))
      return 'unresolved';
    if (whole && path.length === rulesFolder.length && isNamedIn(path, rulesFolder)) return 'runs-later';
    if (isOurs(path) && !extra.some(isRoot)) return undefined;
    if (whole && mayHold(path, project)) return 'delete-project';
    return access === 'delete' ? 'delete-outside' : 'write-outside';
  }

  function secrecy(path: Names, access: Access['access']): RuleName | undefined {
    const isAmong = (zones: Names[]) => zones.some((zone) => mayBeIn(path, zone));
    if (isAmong(own) || (isChange(access) && isAmong(ownPrograms))) return 'skerry-private';
    if (access === 'list') return undefined;
    if (isAmong(credentials) && (access === 'delete' || !PUBLIC_FILE.test(`/${path.join('/')}`))) return 'credentials';
    if (access !== 'scan' || isIn(path, project)) return undefined;
    if (isIn(path, skerry) && own.some((zone) => mayHold(path, zone))) return 'skerry-private';
    const holdsStore = (zone: Names) => isIn(zone, home) && mayHold(path, zone) && world.exists(`/${zone.join('/')}`);
    return mayHold(path, home) || credentials.some(holdsStore) ? 'read-all' : undefined;
  }

  function change(path: Names, effect: Access): RuleName | undefined {
    if (effect.access !== 'write') return removal(path, effect);
    const isTempItself = !effect.whole && temps.some((temp) => isSame(path, temp));
    return isOurs(path) || isTempItself ? undefined : 'write-outside';
  }

  /** Whatever the unknown beginning is, it may be the home. */
  function unresolved({ path, access }: Access): RuleName | undefined {
    if (access === 'list') return undefined;
    if (/\/\.(?:ssh|aws|gnupg)(?:\/|$)/i.test(path) && !PUBLIC_FILE.test(path)) return 'credentials';
    return isChange(access) ? 'unresolved' : undefined;
  }

  return function ruleFor(effect: Access): RuleName | undefined {
    const { access, path: given } = effect;
    if (!given.startsWith('/')) return unresolved(effect);
    if (HARMLESS_DEVICE.test(resolve(given)) && access !== 'delete' && access !== 'move') return undefined;

    const path = locate(effect, world);
    const secret =
      secrecy(path, access) ?? (access !== 'list' && DISK_DEVICE.test(`/${path.join('/')}`) ? 'disk' : undefined);
    if (secret || !isChange(access)) return secret;
    return change(path, effect) ?? (runsLater.some((zone) => isNamedIn(path, zone)) ? 'runs-later' : undefined);
  };
}
