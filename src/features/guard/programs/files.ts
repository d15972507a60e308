/** Programs that change files by name. */
import { basename, dirname } from 'node:path';
import { patchDeeds } from '../patch.ts';
import { pathIn, subshell } from '../shell/scope.ts';
import { DOWNLOADED, EVERY, isExact, isOpen, SOME, UNKNOWN } from '../text.ts';
import { named, readOptions, type Invocation, type Program } from './invocation.ts';

const RECURSIVE = '-r -R --recursive';

/** For `cp`, `mv` and their like. The last operand is where the others go, unless an option names that folder. */
function transfer({ args, scope, contentOf, create, touch }: Invocation, valued = '') {
  const { operands, values, has } = readOptions(args, `-t -S --target-directory ${valued}`);
  const [folder] = values('-t --target-directory');
  const sources = folder === undefined && operands.length > 1 ? operands.slice(0, -1) : operands;
  const target = folder ?? (operands.length > 1 ? operands.at(-1) : undefined) ?? '.';
  const isFolder = folder !== undefined || sources.length > 1 || /(?:^|\/)\.{0,2}$/.test(target);
  const targets = sources.map((source) => (isFolder ? `${target}/${basename(source)}` : target));
  touch('write', targets);
  for (const [index, source] of sources.entries()) {
    const content = contentOf(source);
    if (content !== undefined) create(targets[index] ?? '', content);
  }
  return { sources, targets: targets.map((each) => pathIn(scope, each)), has };
}

const writes =
  (valued: string, skipped = 0): Program =>
  ({ args, touch }) => {
    const { operands, has } = readOptions(args, valued);
    // A mode such as `-x` reads as an option.
    touch(
      'write',
      operands.slice(operands.length > 1 && !has('--reference') ? skipped : 0),
      has(RECURSIVE) && skipped > 0,
    );
    return '';
  };

function find(invocation: Invocation) {
  const { args, touch, run, scope } = invocation;
  const rest = args.filter((arg) => !/^-[HLPEXdsx]$/.test(arg));
  const firstTest = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const roots = firstTest < 0 ? rest : rest.slice(0, firstTest);
  const actionAt = args.findIndex((arg) => /^-(?:exec|ok|delete)/.test(arg));
  const tests = actionAt < 0 ? args : args.slice(0, actionAt);
  const isPlain = !tests.some((arg) => arg === '-o' || arg === '!' || arg === '-not');
  const nameAt = tests.findIndex((arg) => /^-i?name$/.test(arg));
  const pattern = isPlain && nameAt >= 0 ? tests[nameAt + 1] : undefined;
  const isNarrowed =
    tests.some((arg) =>
      /^-(?:i?name|i?path|i?regex|i?wholename|[acm](?:time|min)|newer|empty|size|xtype|perm)/.test(arg),
    ) || tests.includes('l');
  const name = pattern?.replaceAll('*', EVERY) ?? (isNarrowed ? SOME : EVERY);
  const found = (roots.length > 0 ? roots : ['.']).map((root) => `${root}/${name}`);

  for (const [at, arg] of args.entries()) {
    if (arg === '-delete') touch('delete', found, true);
    if (/^-f(?:print|ls)/.test(arg)) touch('write', [args[at + 1]]);
    if (!/^-(?:exec|ok)(?:dir)?$/.test(arg)) continue;
    scope.run.charge(args.length);
    const end = args.findIndex((each, index) => index > at && (each === ';' || each === '+'));
    const words = args.slice(at + 1, end < 0 ? undefined : end);
    for (const path of found)
      run(
        words.map((word) => word.replaceAll('{}', () => scope.run.spend(path))),
        subshell(scope),
      );
  }
  return `${found.join('\n')}\n`;
}

function tar({ args, touch, input, contentOf, create }: Invocation) {
  const [first = '', ...others] = args;
  const spelled = /^[a-zA-Z]+$/.test(first)
    ? [`-${first.replace('f', '')}${first.includes('f') ? 'f' : ''}`, ...others]
    : args;
  const { operands, values, has } = readOptions(spelled, '-f -C -T -X --file --directory --exclude');
  const [archive] = values('-f --file');
  const [folder = '.'] = values('-C --directory');
  const inFolder = operands.map((each) => (each.startsWith('/') ? each : `${folder}/${each}`));
  if (has('-x --extract')) {
    touch('write', [`${folder}/${SOME}`]);
    if ((archive ? contentOf(archive) : input)?.includes(DOWNLOADED)) create(folder, DOWNLOADED);
  } else if (has('-c -r -u --create')) {
    touch('write', [archive === '-' ? undefined : archive]);
    touch('scan', inFolder);
    if (has('--remove-files')) touch('delete', inFolder, true);
  }
}

export const FILE_PROGRAMS: Record<string, Program> = {
  ...named('rm rmdir unlink trash trash-put rimraf del-cli srm', ({ name, args, touch }) => {
    const { operands, has } = readOptions(args);
    touch('delete', operands, has(RECURSIVE) || !/^(?:rm|rmdir|unlink)$/.test(name));
    return '';
  }),
  shred: ({ args, touch }) => touch('delete', readOptions(args, '-n -s').operands),
  mv(invocation) {
    const { sources, targets } = transfer(invocation);
    invocation.touch(targets.includes('/dev/null') ? 'delete' : 'move', sources, true);
    return '';
  },
  ...named('cp ditto', (invocation) => invocation.touch('scan', transfer(invocation).sources)),
  install: (invocation) =>
    readOptions(invocation.args, '-m -o -g').has('-d')
      ? writes('-m -o -g')(invocation)
      : void transfer(invocation, '-m -o -g'),
  ln(invocation) {
    const { sources, targets } = transfer(invocation);
    const { scope } = invocation;
    for (const [index, link] of targets.entries()) {
      const source = sources[index] ?? UNKNOWN;
      if (isExact(link)) scope.run.links.set(link, pathIn({ ...scope, cwd: dirname(link) }, source));
    }
  },
  mkdir({ args, touch, create }) {
    const { operands } = readOptions(args, '-m');
    touch('write', operands);
    for (const folder of operands) create(folder.replace(/\/$/, ''), '');
    return '';
  },
  ...named('touch truncate fallocate mkfifo', writes('-s -r -d -t -l -m --size')),
  ...named('chmod chown chgrp chattr chflags', writes('', 1)),
  ...named('gzip gunzip bzip2 bunzip2 xz unxz zstd', (invocation) =>
    readOptions(invocation.args).has('-c -l -t --stdout') ? undefined : void writes('-S')(invocation),
  ),
  tee({ args, touch, create, input }) {
    const { operands } = readOptions(args);
    touch('write', operands);
    for (const file of operands) create(file, input);
    return input;
  },
  dd: ({ args, touch, scope }) =>
    touch(
      'write',
      args
        .filter((arg) => arg.startsWith('of='))
        .map((arg) => arg.slice(3).replace(/^~(?=\/)/, () => scope.run.world.userHome)),
    ),
  patch({ args, touch }) {
    const { operands, values } = readOptions(args, '-p -i -d -o -r');
    touch('write', [operands[0], ...values('-o -d')]);
  },
  ...named('apply_patch applypatch', ({ args, input, scope, touch }) => {
    const patch = args[0] ?? input;
    const deeds = patchDeeds(patch, scope.cwd);
    if (isOpen(scope.cwd) || (deeds.length === 0 && isOpen(patch))) touch('write', [UNKNOWN]);
    else for (const { type, path } of deeds) touch(type, [isOpen(path) ? UNKNOWN : path]);
  }),
  find,
  ...named('tar bsdtar', tar),
  unzip({ args, touch }) {
    const { values, has } = readOptions(args, '-d');
    if (!has('-l -t -p -Z')) touch('write', [`${values('-d')[0] ?? '.'}/${SOME}`]);
  },
  zip({ args, touch }) {
    const [archive, ...members] = readOptions(args, '-x').operands;
    touch('write', [archive]);
    touch('scan', members);
  },
};
