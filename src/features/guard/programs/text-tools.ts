/** Programs that list, search and filter. They matter for what they read, and for the names that they hand on. */
import { DOWNLOADED, EVERY, isExact, isOpen, SOME, UNKNOWN } from '../text.ts';
import { named, readOptions, type Invocation, type Program } from './invocation.ts';

const lines = (paths: string[]) => `${paths.join('\n')}\n`;

/** Some of its input's lines, so no longer every name. */
const some = (text: string) => text.replaceAll(EVERY, SOME);

function inputOf({ input, contentOf }: Invocation, files: string[]) {
  return files.length > 0 ? files.map((file) => contentOf(file) ?? UNKNOWN).join('') : input;
}

function grep(invocation: Invocation) {
  const { name, args, touch, input } = invocation;
  const { operands, has, values } = readOptions(
    args,
    '-e -f -m -A -B -C -g -t -T -d --include --exclude --glob --type',
  );
  const files = has('-e -f --regexp --files') ? operands : operands.slice(1);
  const isRecursive = has('-r -R --recursive') || (!name.endsWith('grep') && (files.length > 0 || input === ''));
  const searched = isRecursive && files.length === 0 ? ['.'] : files;
  touch(isRecursive ? 'scan' : 'mention', [...searched, ...values('-f')]);
  if (has('-l -L --files --files-with-matches'))
    return lines(searched.map((path) => (isRecursive ? `${path}/${SOME}` : some(path))));
  return has('-o') ? undefined : some(inputOf(invocation, searched));
}

export const TEXT_PROGRAMS: Record<string, Program> = {
  cat: (invocation) => inputOf(invocation, readOptions(invocation.args).operands),
  ...named('head tail uniq shuf tac', (invocation) =>
    some(inputOf(invocation, readOptions(invocation.args, '-n -c').operands)),
  ),
  sort(invocation) {
    const { operands, values } = readOptions(invocation.args, '-o -k -t -S');
    invocation.touch('write', values('-o --output'));
    return inputOf(invocation, operands);
  },
  ...named('grep egrep fgrep rg ag', grep),
  ls({ args, touch }) {
    const { operands, has } = readOptions(args);
    touch('list', operands);
    if (has('-l')) return undefined;
    return lines(operands.length > 0 ? operands.map((path) => (isExact(path) && !has('-d') ? SOME : path)) : [EVERY]);
  },
  ...named('fd fdfind', ({ args, run }) => {
    const execAt = args.findIndex((arg) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(arg));
    const [, ...roots] = readOptions(execAt < 0 ? args : args.slice(0, execAt), '-e -t -E -d').operands;
    const found = (roots.length > 0 ? roots : ['.']).map((root) => `${root}/${SOME}`);
    if (execAt >= 0) run([...args.slice(execAt + 1).filter((arg) => !/^(?:\{.*\}|;)$/.test(arg)), ...found]);
    return lines(found);
  }),
  sed({ args, touch }) {
    // BSD's -i takes a suffix, which is mostly empty.
    const { operands, has } = readOptions(
      args.filter(Boolean).map((arg) => arg.replace(/^(-[a-zA-Z]*i)\..*/, '$1')),
      '-e -f --expression --file',
    );
    if (has('-i -I --in-place')) touch('write', has('-e -f --expression --file') ? operands : operands.slice(1));
  },
  base64({ args, input }) {
    if (input.includes(DOWNLOADED) || isOpen(input) || !readOptions(args).has('-d -D --decode')) return undefined;
    return Buffer.from(input, 'base64').toString() || UNKNOWN;
  },
};
