/** Programs that run another program. */
import { resolve } from 'node:path';
import { pathIn, subshell, type Scope } from '../shell/scope.ts';
import { APART, isExact, UNKNOWN } from '../text.ts';
import { named, readOptions, type Invocation, type Program } from './invocation.ts';

/** `skipped` operands, such as a duration, come before the command. */
const wraps =
  (valued = '', skipped = 0): Program =>
  ({ args, run }) =>
    run(readOptions(args, valued, true).operands.slice(skipped));

function movedTo(scope: Scope, folder?: string) {
  const path = folder === undefined ? scope.cwd : pathIn(scope, folder);
  return { ...subshell(scope), cwd: path.startsWith('/') ? resolve(path) : UNKNOWN };
}

function env({ args, scope, run, script }: Invocation, valued = '-u -C -S --unset --chdir --split-string') {
  const { operands, values } = readOptions(
    args.filter((arg, at) => arg !== '-' || at > 0),
    valued,
    true,
  );
  const inner = movedTo(scope, values('-C --chdir')[0]);
  for (let pair; (pair = /^(\w+)=([^]*)/.exec(operands[0] ?? '')); operands.shift()) {
    inner.variables.set(pair[1] ?? '', scope.run.spend(pair[2]));
    inner.unexported.delete(pair[1] ?? '');
  }
  const [line] = values('-S --split-string');
  return line === undefined ? run(operands, inner) : script([line, ...operands].join(' '), inner);
}

function xargs({ args, input, run, scope }: Invocation) {
  const { operands, values, has } = readOptions(args, '-I -J -n -P -L -s -d -E -a --max-args --max-procs', true);
  const words = operands.length > 0 ? operands : ['echo'];
  const [slot] = has('-i --replace') ? ['{}'] : values('-I -J');
  const given = (has('-a') ? UNKNOWN : input).replaceAll(APART, '\n');
  const items = given
    .split(slot || has('-0 -d') ? /[\n\0]/ : /[\s\0]/)
    .filter(Boolean)
    .map((item) => item.replace(/^(["'])(.*)\1$/, '$2'));
  if (slot === undefined) return run([...words, ...items], undefined, '');
  return (items.length > 0 ? items : [UNKNOWN])
    .map((item) =>
      run(
        words.map((word) => word.replaceAll(slot, () => scope.run.spend(item))),
        undefined,
        '',
      ),
    )
    .join('');
}

function parallel({ args, input, script, scope }: Invocation) {
  const { operands } = readOptions(args, '-j -n -N --jobs', true);
  const at = operands.indexOf(':::');
  const line = (at < 0 ? operands : operands.slice(0, at)).join(' ');
  const items = at < 0 ? input.split('\n').filter(Boolean) : operands.slice(at + 1);
  return items
    .map((item) =>
      script(/\{\W?\}/.test(line) ? line.replaceAll(/\{\W?\}/g, () => scope.run.spend(item)) : `${line} ${item}`),
    )
    .join('');
}

/** The command is what follows one of `verbs`, as in `pnpm exec`. */
const runner =
  (verbs: string): Program =>
  ({ name, args, run, touch }) => {
    const { operands } = readOptions(args, '--filter -F -C --dir --prefix -w', true);
    touch('mention', args);
    if (verbs.split(' ').includes(operands[0] ?? ''))
      return run(readOptions(operands.slice(1), '-p --package --with -n --python', true).operands);
    return name === 'conda' && args.includes('hook') ? '' : undefined;
  };

/** The command is one line of text, in an option or as the last operand. */
const line =
  (valued: string): Program =>
  ({ args, script }) =>
    script(readOptions(args, `-c --command ${valued}`).values('-c --command').join('\n'));

export const WRAPPERS: Record<string, Program> = {
  env,
  xargs,
  parallel,
  command: (invocation) =>
    readOptions(invocation.args, '', true).has('-v -V') ? `/usr/bin/${invocation.args.at(-1)}\n` : wraps()(invocation),
  ...named('builtin nohup setsid unbuffer chronic busybox toybox noglob torsocks proxychains', wraps()),
  ...named('exec time nice ionice stdbuf caffeinate arch', wraps('-a -n -c -o -e -f -t -p -w --adjustment')),
  ...named('strace ltrace valgrind xvfb-run dotenv', wraps('-o -e -p -s -n')),
  ...named('timeout gtimeout taskset chrt', wraps('-s -k --signal --kill-after', 1)),
  'cross-env': env,
  flock: (invocation) => (invocation.args.includes('-c') ? line('-w')(invocation) : wraps('-w -E', 1)(invocation)),
  watch: ({ args, script }) => script(readOptions(args, '-n --interval', true).operands.join(' ')),
  script: line(''),
  ...named('tmux screen', ({ args, script }) => {
    const { operands } = readOptions(args, '-s -t -S -L -n -c -x -y');
    script(
      operands
        .filter(
          (word, at) => !/^(?:Enter|C-m)$/.test(word) && (at > 0 || !/^(?:new|send|split|run|respawn|kill)/.test(word)),
        )
        .join(' '),
    );
  }),
  ...named('npx bunx uvx pnpx', ({ args, run, script }) => {
    const {
      operands: [program, ...rest],
      values,
    } = readOptions(args, '-p -c --package --call --from --with', true);
    values('-c --call').forEach((source) => script(source));
    return program !== undefined && isExact(program) ? run([program.replace(/(?<=.)@.*/, ''), ...rest]) : undefined;
  }),
  ...named('npm pnpm yarn bundle', runner('exec dlx x')),
  ...named('uv poetry pipenv pdm hatch conda', runner('run')),

  ...named('sudo doas pkexec run0 sudoedit', (invocation) => {
    invocation.find('elevation', invocation.name);
    return env(invocation, '-u -g -p -h -D -U --user --group');
  }),
  ...named('su runuser sg', (invocation) => {
    invocation.find('elevation', invocation.name);
    return line('-s -u -g')(invocation);
  }),
  ...named('chroot nsenter unshare', (invocation) => {
    invocation.find('elevation', invocation.name);
    return wraps('-t', invocation.name === 'chroot' ? 1 : 0)(invocation);
  }),
};
