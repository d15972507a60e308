/** Runs one simple command: a program that the guard knows, or any other. */
import { basename } from 'node:path';
import { pathIn, subshell, touch, type Scope } from '../shell/scope.ts';
import { DOWNLOADED, isExact, isOpen, readable, UNKNOWN } from '../text.ts';
import { BUILD_TOOLS } from './build-tools.ts';
import { BUILTINS } from './builtins.ts';
import { FILE_PROGRAMS } from './files.ts';
import { GIT } from './git.ts';
import { INTERPRETERS } from './interpreters.ts';
import type { Invocation, Program, Shell } from './invocation.ts';
import { MACHINE_PROGRAMS } from './machine.ts';
import { TEXT_PROGRAMS } from './text-tools.ts';
import { TRANSFERS } from './transfers.ts';
import { WRAPPERS } from './wrappers.ts';

const PROGRAMS = new Map<string, Program>(
  Object.entries({
    ...BUILTINS,
    ...FILE_PROGRAMS,
    ...TEXT_PROGRAMS,
    ...BUILD_TOOLS,
    ...TRANSFERS,
    ...WRAPPERS,
    ...INTERPRETERS,
    ...GIT,
    ...MACHINE_PROGRAMS,
  }),
);

/** These only print their arguments, look at names, or need a key without showing it. Wrappers leave theirs to the program inside. */
const READS_NO_ARGUMENT = new Set([
  ...'echo printf test [ ls stat du df file cd pushd mkdir which type basename dirname realpath readlink lsblk blkid smartctl'.split(
    ' ',
  ),
  ...'ssh ssh-add ssh-copy-id ssh-keyscan kubectl helm git grep egrep fgrep rg ag scp rsync sftp'.split(' '),
  ...Object.keys(WRAPPERS),
]);

/** In characters of text. */
const ARGUMENT_COST = 40;

/** Their value is a key for the program's own use. */
const KEY_OPTION = /^--(?:private-key|key-file|identity(?:-file)?|kubeconfig|userconfig)(?:=|$)/;

/** Also as the value in `--file=PATH`, `-fPATH`, `@PATH`, `file://PATH` or a mount's `PATH:TARGET`. */
function pathsIn(arg: string, home: string) {
  if (arg.includes('\n')) return [];
  const inner = /^(?:-\w(?=[/~])|[^=/]*=[@<]?|@|file:\/\/)(.+)/.exec(arg)?.[1]?.replace(/^~(?=\/)/, () => home);
  return [
    ...new Set(
      [arg, inner].flatMap((each) => (each && !each.startsWith('-') ? [each, each.split(/[:,]/, 1).join('')] : [])),
    ),
  ];
}

/** Such as `python3.12`, `mkfs.ext4` or Homebrew's `grm`. */
const programFor = (name: string) =>
  PROGRAMS.get(name) ??
  PROGRAMS.get(name.replace(/(?<=^mkfs)\..*|(?<=^newfs)_.*|[\d.]{1,8}$/, '')) ??
  PROGRAMS.get(name.replace(/^g(?=rm|sed|find|tar|cp|mv|xargs)/, ''));

function invocationOf(words: string[], scope: Scope, input: string, shell: Shell): Invocation {
  const [name = '', ...args] = words;
  const { effects, files } = scope.run;
  const find: Invocation['find'] = (rule, about = words.join(' ')) =>
    void effects.push({ type: 'finding', rule, about: readable(about), by: words });
  return {
    name,
    args,
    input,
    scope,
    shell,
    find,
    touch: (access, paths, whole) =>
      paths.forEach((path) => path !== undefined && touch(scope, access, path, { whole, by: words })),
    run: (inner, innerScope = scope, innerInput = input) => invoke(inner, innerScope, innerInput, shell),
    script(source, innerScope = subshell(scope)) {
      if (source.includes(DOWNLOADED)) find('download-run', name);
      return shell.source(source, innerScope, input);
    },
    contentOf(word) {
      const content = /^(?:-|\/dev\/stdin)$/.test(word) ? input : files.get(pathIn(scope, word));
      scope.run.charge(content?.length ?? 0);
      return content;
    },
    create: (word, content) => void files.set(pathIn(scope, word), content),
  };
}

export function invoke([given, ...args]: string[], scope: Scope, input: string, shell: Shell): string {
  if (given === undefined) return '';
  scope.run.spend(input);
  scope.run.charge(args.reduce((sum, arg) => sum + arg.length + ARGUMENT_COST, 0));

  // Most Macs have a file system that ignores case.
  const name = basename(given).toLowerCase();
  const words = [name, ...args];
  const invocation = invocationOf(words, scope, input, shell);
  scope.run.effects.push({ type: 'run', words });

  const made = given.includes('/') ? invocation.contentOf(given) : undefined;
  if (made?.includes(DOWNLOADED) || name.includes(DOWNLOADED))
    invocation.find('download-run', given.includes(DOWNLOADED) ? 'This' : given);
  else if (made !== undefined && !isOpen(made) && !/^#!(?!.*sh\b)/.test(made))
    return invocation.run(['sh', given, ...args]);
  else if (!isExact(name)) invocation.find('unresolved', 'which program this runs');

  if (!READS_NO_ARGUMENT.has(name))
    invocation.touch(
      'mention',
      args
        .filter((arg, at) => !KEY_OPTION.test(arg.startsWith('-') ? arg : (args[at - 1] ?? '')))
        .flatMap((arg) => pathsIn(arg, scope.run.world.userHome)),
    );
  const isTainted = [input, ...args.map(invocation.contentOf)].some((each) => each?.includes(DOWNLOADED));
  const output = programFor(name)?.(invocation);
  if (typeof output === 'string') return output;
  if (isTainted) return DOWNLOADED;
  // A script of completions is meant for `source`, and does nothing.
  return /^completions?$/.test(args[0] ?? '') ? '' : UNKNOWN;
}
