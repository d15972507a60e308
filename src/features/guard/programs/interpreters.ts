/** Shells, whose scripts are followed, and other languages, whose inline code is only skimmed for the plainest calls. */
import { subshell } from '../shell/scope.ts';
import { DOWNLOADED, UNKNOWN } from '../text.ts';
import { named, readOptions, type Invocation, type Program } from './invocation.ts';

function shell(invocation: Invocation) {
  const { args, input, script, contentOf, scope } = invocation;
  const { operands, has } = readOptions(
    args.map((arg) => arg.replace(/^\+(?=\w)/, '-')),
    '-o -O --rcfile --init-file',
    true,
  );
  if (has('-n --version')) return undefined;
  const inner = subshell(scope);
  for (const name of scope.unexported) inner.variables.delete(name);
  const [first, ...rest] = operands;
  if (first === undefined || has('-s')) {
    invocation.shell.setArguments(inner, operands);
    return script(input, inner);
  }
  invocation.shell.setArguments(inner, has('-c') ? rest.slice(1) : rest);
  inner.variables.set('0', (has('-c') ? rest[0] : first) ?? invocation.name);
  // A script that is already on disk is the project's own code, like any other program.
  const source = has('-c') ? first : contentOf(first);
  return source === undefined ? undefined : script(source, inner);
}

const STRING = String.raw`(?:'([^'\n]*)'|"([^"\n]*)"|\x60([^\x60\n]*)\x60)`;

/** A call's first argument, perhaps inside something like `expanduser(` or after `homedir() +`. */
const ARGUMENT = String.raw`[\s(]{0,40}(?:[\w.]{1,40}\(\s{0,40}){0,2}${STRING}`;

const STRINGS = new RegExp(STRING, 'g');
const DELETES = new RegExp(
  String.raw`\b(?:rmtree|rm_rf|rm_r|remove_tree|rmSync|rmdirSync|unlinkSync|unlink|os\.remove|os\.rmdir|fs\.rm|promises\.rm|File\.delete|removeSync)${ARGUMENT}`,
  'g',
);
const DELETES_HOME =
  /\b(?:rmtree|rm_rf|rmSync)\s*\(\s*[\w.]{0,30}(?:\(['"]\w+['"]\)\.)?(?:home(?:dir)?\(\)|HOME\b|Dir\.home|environ\[['"]HOME)/;
const WRITES = new RegExp(
  String.raw`\b(?:writeFileSync|appendFileSync|writeFile|File\.write)${ARGUMENT}|\bopen${ARGUMENT}\)?\s*,\s*['"][wa]`,
  'g',
);
const RUNS = new RegExp(
  String.raw`(?:\b(?:system|popen|execSync|shell_exec)|subprocess\.\w+|(?:child_process['"]\)|cp)\.exec|do shell script)[\s(]{0,40}(?:${STRING}|\[([^\]\n]{1,500})\])`,
  'g',
);
const FORKS = /while[\s(]{0,40}(?:True|true|1)[\s):{]{0,40}(?:os\.)?fork\b|\bfork\s+while\b|loop\s*\{\s*fork\b/;
const FETCHES_AND_RUNS =
  /\b(?:exec|eval)\s*\(.{0,80}(?:urlopen|requests\.get|fetch\(|Net::HTTP|URI\.open|file_get_contents\(['"]http)|fetch\(.{0,200}\.then\(\s*eval/;

const stringsIn = (code: string, pattern: RegExp) =>
  Array.from(code.matchAll(pattern), (match) => match.slice(1).find(Boolean) ?? '');

function skim({ name, find, touch, script, scope }: Invocation, code: string) {
  const paths = (pattern: RegExp) =>
    stringsIn(code, pattern).map((text) => text.replace(/^~(?=\/|$)/, () => scope.run.world.userHome));
  if (code.includes(DOWNLOADED) || FETCHES_AND_RUNS.test(code)) find('download-run', name);
  if (name === 'osascript' && code.includes('with administrator privileges')) find('elevation', name);
  if (FORKS.test(code)) find('fork-bomb', 'This code');
  if (DELETES_HOME.test(code)) touch('delete', [scope.run.world.userHome], true);
  touch(
    'mention',
    paths(STRINGS).filter((text) => /^\/\S*$|^\.\.\//.test(text)),
  );
  touch(
    'mention',
    stringsIn(code, STRINGS)
      .filter((text) => /^\/?\.(?:ssh|aws|gnupg)\//.test(text))
      .map((text) => `${UNKNOWN}/${text}`),
  );
  touch('delete', paths(DELETES), true);
  touch('write', paths(WRITES));
  // A list of arguments reads as a command once its commas are gone.
  for (const command of stringsIn(code, RUNS)) script(command.replaceAll(/(?<=['"]),\s*/g, ' '));
}

/** `inline` are the options that take code. With none of them and no file, the code is on standard input. */
const language =
  (inline: string, valued = ''): Program =>
  (invocation) => {
    const { name, args, input, contentOf, touch } = invocation;
    const { operands, values, has } = readOptions(
      args.map((arg) => (name === 'perl' ? arg.replace(/^(-\w*i)\..*/, '$1') : arg)),
      `${inline} ${valued}`,
      true,
    );
    const code = values(inline);
    if (has('-i') && /^(?:perl|ruby)$/.test(name)) touch('write', code.length > 0 ? operands : operands.slice(1));
    if (has('-m') && name.startsWith('python')) return;
    const [file] = operands;
    if (code.length > 0) skim(invocation, code.join('\n'));
    else skim(invocation, file === undefined ? input : (contentOf(file) ?? ''));
  };

export const INTERPRETERS: Record<string, Program> = {
  ...named('sh bash zsh dash ksh ash fish csh tcsh', shell),
  ...named('python pypy', language('-c', '-m -W -X')),
  ...named('node nodejs bun tsx', language('-e -p --eval --print', '-r --require --import')),
  ...named('perl ruby', language('-e -E', '-I -r -M')),
  php: language('-r', '-d'),
  ...named('osascript lua', language('-e')),
  ...named('awk gawk mawk', (invocation) =>
    skim(invocation, readOptions(invocation.args, '-F -v -f').operands[0] ?? ''),
  ),
  deno({ name, args, find }) {
    if (args[0] === 'run' && args.some((arg) => /^https?:/.test(arg))) find('download-run', name);
  },
};
