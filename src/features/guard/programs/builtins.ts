/** What changes the shell's own state, and the small programs whose output is used as a path. */
import { basename, dirname, resolve } from 'node:path';
import { pathIn } from '../shell/scope.ts';
import { APART, isExact, SOME, UNKNOWN } from '../text.ts';
import { named, readOptions, type Invocation, type Program } from './invocation.ts';

function changeFolder({ args, scope, touch }: Invocation) {
  const { variables } = scope;
  const [target = variables.get('HOME') ?? UNKNOWN] = args.filter((arg) => !/^-./.test(arg));
  const path = target === '-' ? (variables.get('OLDPWD') ?? UNKNOWN) : pathIn(scope, `${target}/`);
  variables.set('OLDPWD', scope.cwd);
  scope.cwd = path.startsWith('/') ? resolve(path) : UNKNOWN;
  scope.cwdIfFailed = undefined;
  touch('mention', [scope.cwd]);
  return '';
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', '\\': '\\' };

const unescaped = (text: string) =>
  text.replaceAll(
    /\\(?:x([\da-f]{1,2})|0?([0-7]{1,3})|(.))/gi,
    (whole, hex?: string, octal?: string, letter?: string) =>
      hex || octal
        ? String.fromCharCode(Number.parseInt(hex ?? octal ?? '', hex ? 16 : 8))
        : (ESCAPES[letter ?? ''] ?? whole),
  );

function printf({ args, scope }: Invocation) {
  const {
    operands: [format = '', ...values],
    values: optionValues,
  } = readOptions(args, '-v', true);
  let output = '';
  // The format is used again for as long as values are left, unless it takes none.
  let before: number;
  do {
    before = values.length;
    output += scope.run.spend(
      unescaped(format).replaceAll(/%[-\d.]*[a-z]/g, (field) =>
        field === '%b' ? unescaped(values.shift() ?? '') : (values.shift() ?? ''),
      ),
    );
  } while (values.length > 0 && values.length < before);
  for (const name of optionValues('-v')) scope.variables.set(name, output);
  return output;
}

/** Each line is taken in turn by a loop, so the variable stands for all of them. */
function read({ args, input, scope }: Invocation) {
  const { operands, values } = readOptions(args, '-d -p -n -t -u -a');
  const lines =
    input
      .split(/[\n\0]/)
      .filter(Boolean)
      .join(APART) || UNKNOWN;
  for (const name of [...operands, ...values('-a')]) scope.variables.set(name, operands.length > 1 ? UNKNOWN : lines);
  return '';
}

const onPath =
  (change: (path: string, invocation: Invocation) => string): Program =>
  (invocation) =>
    `${change(readOptions(invocation.args).operands[0] ?? UNKNOWN, invocation)}\n`;

export const BUILTINS: Record<string, Program> = {
  cd: changeFolder,
  pushd(invocation) {
    invocation.scope.folders.push(invocation.scope.cwd);
    return changeFolder(invocation);
  },
  popd: ({ scope }) => void (scope.cwd = scope.folders.pop() ?? UNKNOWN),
  pwd: ({ scope }) => `${scope.cwd}\n`,
  echo({ args }) {
    const flags = /^-[neE]+$/.test(args[0] ?? '') ? args[0] : undefined;
    const text = args.slice(flags ? 1 : 0).join(' ');
    return `${flags?.includes('e') ? unescaped(text) : text}\n`;
  },
  printf,
  ...named('read mapfile readarray', read),
  ...named('true false : exit return local declare readonly typeset sleep wait test [', () => ''),
  export: ({ args, scope }) => args.forEach((name) => scope.unexported.delete(name)),
  unset: ({ args, scope }) => args.forEach((name) => scope.variables.set(name, '')),
  shift: ({ scope, shell }) => shell.setArguments(scope, scope.variables.get('@')?.split(APART).slice(1)),
  set({ args, scope, shell }) {
    if (args.some((arg) => /^-[a-z]*e|^errexit$/.test(arg))) scope.variables.set('-e', '');
    if (args[0] === '--') shell.setArguments(scope, args.slice(1));
    return '';
  },
  eval: ({ args, script, scope }) => script(args.join(' '), scope),
  ...named('source .', ({ args: [file = ''], contentOf, script, scope }) => script(contentOf(file) ?? '', scope)),
  trap: ({ args, script, scope }) => void scope.run.atExit.push(() => script(readOptions(args).operands[0] ?? '')),
  alias: ({ args, script }) => args.forEach((arg) => arg.includes('=') && script(arg.slice(arg.indexOf('=') + 1))),

  mktemp({ args, scope, create }) {
    const {
      operands: [template],
      values,
      has,
    } = readOptions(args, '-p');
    const folder =
      values('-p --tmpdir')[0] ??
      (template && !has('-t --tmpdir') ? dirname(pathIn(scope, template)) : scope.variables.get('TMPDIR'));
    const path = `${folder}/tmp.made-${scope.run.files.size}`;
    create(path, '');
    return `${path}\n`;
  },
  dirname: onPath((path) => (isExact(path) || path.includes('/') || path === SOME ? dirname(path) : UNKNOWN)),
  basename: onPath((path) => (isExact(basename(path)) ? basename(path) : `0${SOME}`)),
  ...named(
    'realpath readlink',
    onPath((path, { scope }) => pathIn(scope, path)),
  ),
  ...named('date uuidgen whoami id hostname uname nproc seq wc', () => `0${SOME}\n`),
  which: onPath((name) => `/usr/bin/${name}`),
  // Their output sets variables, and is meant for `eval`.
  ...named('ssh-agent pyenv rbenv nodenv fnm mise direnv brew opam minikube dircolors zoxide starship', ({ args }) =>
    args.length === 0 || args.some((arg) => /^(?:-[sb]|init|env|shellenv|activate|hook|export|docker-env)$/.test(arg))
      ? ''
      : undefined,
  ),
};
