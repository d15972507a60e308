import { isAbsolute } from 'node:path';
import type { Function as ShellFunction } from 'unbash';
import type { Access, Effect, World } from '../effects.ts';
import { isOpen, UNKNOWN } from '../text.ts';

/** Far above any command written to be run, and low enough that an answer takes a few milliseconds. */
const MAX_STEPS = 6000;
const MAX_TEXT_CHARS = 2_000_000;

/** The longest argument that Linux can give to `sh -c`. What is nested is parsed again, and may cost as much again. */
export const MAX_SOURCE_CHARS = 128 * 1024;

/** A path is taken apart several times, so it costs more than other text. */
const PATH_COST = 16;

/** No path is longer. */
const MAX_PATH_CHARS = 4096;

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
  #parsed = 0;

  constructor(world: World) {
    this.world = world;
  }

  charge(chars: number) {
    if ((this.#chars += chars) > MAX_TEXT_CHARS) throw new TooMuch();
  }

  /** One step, which gives `text`. */
  spend(text = '') {
    if (++this.#steps > MAX_STEPS) throw new TooMuch();
    this.charge(text.length);
    return text;
  }

  willParse(source: string) {
    if ((this.#parsed += source.length) > 2 * MAX_SOURCE_CHARS) throw new TooMuch();
    return source;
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
  /** The variables that a shell started from this one does not get. */
  unexported: Set<string>;
  functions: Map<string, ShellFunction>;
  /** The functions that are running, the innermost last. */
  calls: ShellFunction[];
  isForked: boolean;
};

export function rootScope(world: World, cwd: string): Scope {
  const variables = new Map(
    Object.entries({ HOME: world.userHome, TMPDIR: world.tempFolders[0] ?? '/tmp', SKERRY_HOME: world.skerryHome }),
  );
  variables.set('USER', world.userHome.split('/').at(-1) ?? UNKNOWN);
  return {
    run: new Run(world),
    cwd,
    folders: [],
    variables,
    unexported: new Set(),
    functions: new Map(),
    calls: [],
    isForked: false,
  };
}

export function subshell(scope: Scope): Scope {
  scope.run.charge(10 * (scope.variables.size + scope.functions.size));
  return {
    ...scope,
    folders: [...scope.folders],
    variables: new Map(scope.variables),
    unexported: new Set(scope.unexported),
    functions: new Map(scope.functions),
  };
}

/** `..` is left in, since what it means depends on the links before it. */
export function pathIn({ cwd, run }: Pick<Scope, 'cwd' | 'run'>, word: string) {
  const path = (isAbsolute(word) || isOpen(word.charAt(0)) ? word : `${cwd}/${word}`).replaceAll(/\/(?:\.?\/)+/g, '/');
  run.charge(path.length + run.links.size);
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
  const given = run.spend(pathIn(scope, word));
  run.charge(PATH_COST * given.length);
  const path = access === 'delete' || access === 'move' ? given : (run.links.get(given) ?? given);
  run.effects.push({ type: 'access', access, path, whole, by });
  if (access === 'delete' && whole && cwdIfFailed)
    run.effects.push({ type: 'access', access, path: pathIn({ run, cwd: cwdIfFailed }, word), whole, by });
}
