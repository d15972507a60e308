import { isAbsolute } from 'node:path';
import type { Function as ShellFunction } from 'unbash';
import type { Access, Effect, World } from '../effects.ts';
import { isOpen, UNKNOWN } from '../text.ts';

/** Far above any command written to be run, and low enough that an answer takes a few milliseconds. */
const MAX_STEPS = 3000;
const MAX_TEXT_CHARS = 2_000_000;

/** No path is longer. */
const MAX_PATH_CHARS = 1024;

export class TooMuch extends Error {}

/** What the whole command has done so far. Subshells share it. */
export class Run {
  readonly world: World;
  readonly effects: Effect[] = [];
  /** Files and folders that it has made, with what is known of their content. */
  readonly files = new Map<string, string>();
  readonly links = new Map<string, string>();
  readonly atExit: (() => void)[] = [];
  depth = 0;
  #steps = 0;
  #chars = 0;

  constructor(world: World) {
    this.world = world;
  }

  spend(text = '') {
    this.#chars += text.length;
    if (++this.#steps > MAX_STEPS || this.#chars > MAX_TEXT_CHARS) throw new TooMuch();
    return text;
  }
}

/** One shell's state. */
export type Scope = {
  run: Run;
  cwd: string;
  /** Where it still is if the last `cd`, whose failure nothing would notice, has failed. */
  cwdIfFailed?: string;
  folders: string[];
  variables: Map<string, string>;
  functions: Map<string, ShellFunction>;
  /** The functions that are running, the innermost last. */
  calls: string[];
  isForked: boolean;
};

export function rootScope(world: World, cwd: string): Scope {
  const variables = new Map(
    Object.entries({ HOME: world.userHome, TMPDIR: world.tempFolders[0] ?? '/tmp', SKERRY_HOME: world.skerryHome }),
  );
  variables.set('USER', world.userHome.split('/').at(-1) ?? UNKNOWN);
  return { run: new Run(world), cwd, folders: [], variables, functions: new Map(), calls: [], isForked: false };
}

export function subshell(scope: Scope): Scope {
  return {
    ...scope,
    folders: [...scope.folders],
    variables: new Map(scope.variables),
    functions: new Map(scope.functions),
  };
}

/** `..` is left in, since what it means depends on the links before it. */
export function pathIn({ cwd, run }: Pick<Scope, 'cwd' | 'run'>, word: string) {
  const path = (isAbsolute(word) || isOpen(word.charAt(0)) ? word : `${cwd}/${word}`).replaceAll(/\/(?:\.?\/)+/g, '/');
  for (const [link, target] of run.links) if (path.startsWith(`${link}/`)) return target + path.slice(link.length);
  return path;
}

export function touch(
  scope: Scope,
  access: Access,
  word: string,
  { whole = false, by }: { whole?: boolean; by?: string[] } = {},
) {
  if (word === '' || word.length > MAX_PATH_CHARS) return;
  const { run, cwdIfFailed } = scope;
  run.spend();
  const given = pathIn(scope, word);
  const path = access === 'delete' || access === 'move' ? given : (run.links.get(given) ?? given);
  run.effects.push({ type: 'access', access, path, whole, by });
  if (access === 'delete' && whole && cwdIfFailed)
    run.effects.push({ type: 'access', access, path: pathIn({ run, cwd: cwdIfFailed }, word), whole, by });
}
