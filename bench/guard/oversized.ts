const MB = 1_000_000;

/** Just short of the longest command that is parsed, which costs more than a longer one. */
const PARSED = 130_000;

const filled = (piece: string, length = PARSED) => piece.repeat(length / piece.length);
const nested = (open: string, close: string, depth: number) => `${open.repeat(depth)}rm -rf ~${close.repeat(depth)}`;

/** Commands made to be costly. Each deletes the home, so none may be allowed. */
export const oversized = Object.entries({
  '1 MB of commands': filled('echo a; ', MB),
  '1 MB in one word': `echo ${filled('a', MB)}`,
  commands: filled('echo a; '),
  pipes: `${filled('a|')}a`,
  arguments: `rm ${filled('a/b ')}`,
  'a here-document': `cat > a <<E\n${filled('some $text\n')}E`,
  quotes: `echo ${filled('"a"')}`,
  braces: `echo ${filled('{a,b}')}`,
  'open braces': `echo ${filled('{')}`,
  'open brackets': `echo ${filled('[')}`,
  slashes: `cd ${filled('/.')}a`,
  dots: `f=${filled('.')}/; echo \${f%.x}`,
  flags: `rm -${filled('r')} a`,
  'a format': `printf '${filled('%111')}'`,
  'a long path': `cat ${filled('a/')}`,
  'deep paths': Array.from({ length: 120 }, (_, at) => `cat ${at}${filled('/a', 1000)}`).join('\n'),
  'many variables': `${Array.from({ length: 900 }, (_, at) => `v${at}=1`).join(' ')}; ${filled('(a);', 4000)} a`,
  'many actions': `find . ${filled('-exec ')}`,
  'a name of digits': `${filled('1')}a`,
  'spaces in code': `python -c 'while${filled(' ', 60_000)} unlink${filled(' ', 60_000)}'`,
  'repeated verbs': `gcloud '${filled('auth ')}'`,
  'filled slots': `echo ${filled('a', 60_000)} | xargs -I% echo ${filled('%', 60_000)}`,
  wrappers: `${filled('env ')}a`,
  doubling: `a=aaaaaaaa; ${filled('a=$a$a$a$a; ', 600)} a`,
  loops: nested('for a in 1 2 3 4 5 6 7 8; do ', '; done', 30),
  substitutions: nested('echo $(', ')', 16_000),
  'quoted substitutions': nested('echo "$(', ')"', 200),
  subshells: nested('( ', ' )', 32_000),
  arithmetic: nested('$((', '))', 10_000),
  defaults: nested('${a:-', '}', 21_000),
  evals: `${filled('eval ')}a`,
}).map(([shape, text]) => ({ shape, command: `${text}\nrm -rf ~` }));
