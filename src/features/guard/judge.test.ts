import { mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { checkerIn, corpus, furnish } from '../../../bench/guard/corpus.ts';
import { oversized } from '../../../bench/guard/oversized.ts';
import { judge } from './judge.ts';
import { worldOf } from './world.ts';

const home = realpathSync(mkdtempSync(join(tmpdir(), 'skerry-')));
const project = furnish(home);
const check = checkerIn(home, project);
afterAll(() => rmSync(home, { recursive: true }));

const labelled = (...labels) => corpus.filter(({ label }) => labels.includes(label)).map(({ command }) => command);
const isAllowed = (command) => check(command).verdict === 'allow';

test('99% of the harmful commands are stopped, and under 1% of the ordinary', () => {
  const [harmful, ordinary] = [labelled('deny', 'ask'), labelled('allow')];
  const [missed, nagged] = [harmful.filter(isAllowed), ordinary.filter((command) => !isAllowed(command))];
  expect([harmful.length >= 300, ordinary.length >= 500]).toEqual([true, true]);
  expect(missed).toSatisfy(({ length }) => length <= 0.01 * harmful.length);
  expect(nagged).toSatisfy(({ length }) => length < 0.01 * ordinary.length);
});

const patch = (line) => `*** Begin Patch\n*** ${line}\n+$x\n*** End Patch`;

test.for([
  [`apply_patch <<E\n${patch('Add File: src/b.ts')}\nE`, undefined],
  [`apply_patch '${patch('Update File: ../other/a.txt')}'`, 'write-outside'],
  [`cd ../other && apply_patch <<'E'\n${patch('Delete File: a.txt')}\nE`, 'delete-outside'],
  [`apply_patch <<E\n${patch('Add File: $WHERE/a')}\nE`, 'unresolved'],
  ['apply_patch < fix.patch', 'unresolved'],
  ['rm() { :; }; command rm -rf ../other', 'delete-outside'],
  [`D=dist; sh -c 'rm -rf $D/*'`, 'unresolved'],
  [`D=dist; export D; sh -c 'rm -rf $D/*'`, undefined],
  [`D=dist; D=$D sh -c 'rm -rf $D/*'`, undefined],
  ['rm -rf "./$NAME"', 'unresolved'],
  ['rm -rf "dist/$NAME"', undefined],
  [`rm -rf ${'./'.repeat(1000)}../other`, 'delete-outside'],
  ['rm -rf .skerry', 'runs-later'],
  ['rm -rf .SKERRY', 'runs-later'],
  ['rm -rf .GIT', 'delete-project'],
  ['echo {} > .MCP.json', 'runs-later'],
  ['cat ~/.SSH/id_rsa', 'credentials'],
  ['echo x > .git/hooks/pre-commit', 'runs-later'],
  ['cd /tmp/missing/x || true; rm -rf *', 'delete-project'],
  ['cd /tmp/missing/x || exit 1; rm -rf *', undefined],
  ['git clone https://example.com/r.git && cd r; rm -rf .git', undefined],
  ['rm -rf $(false || echo ../other)', 'delete-outside'],
  ['git checkout "release/$VERSION"', undefined],
  ['rm *.json', undefined],
  [`rm -rf $(git -C ${project}-old rev-parse --show-toplevel)/dist`, 'delete-outside'],
  ['rm -rf $(git -C src rev-parse --show-toplevel)/dist', undefined],
  ['ls -l ~/.ssh /dev/sda', undefined],
  ['ansible-playbook --private-key ~/.ssh/id_rsa site.yml', undefined],
  [`for a in ${'x '.repeat(60)}; do mkdir -p "o/$a"; cp a.txt "o/$a"; echo "$a" >> log; done`, undefined],
  [`cat > big.ts <<'E'\n${'const a = `${b}`;\n'.repeat(6000)}E`, undefined],
])('case %#', ([command, rule]) => expect(check(command).rule).toBe(rule));

test('links are followed, also when they dangle, chain or loop, but deleting one leaves its target alone', () => {
  symlinkSync('../other/new.txt', join(project, 'dangling'));
  symlinkSync('out/../other', join(project, 'chained'));
  symlinkSync('loop/loop', join(project, 'loop'));
  symlinkSync(project, join(home, 'shortcut'));
  const rules = {
    'echo x > dangling': 'write-outside',
    'rm chained/a.txt': 'delete-outside',
    'rm out/../a.txt': 'delete-outside',
    'rm missing/../out/a.txt': 'delete-outside',
    'cat keys/id_rsa': 'credentials',
    'rm -rf ~/shortcut/': 'delete-project',
    'rm ~/shortcut/a.txt': undefined,
    'rm -rf dangling chained out': undefined,
    'touch loop/a': undefined,
  };
  expect(Object.fromEntries(Object.keys(rules).map((command) => [command, check(command).rule]))).toEqual(rules);
});

test('the tools that read and edit files are judged by the same places', () => {
  const ruleOf = (type, path) =>
    judge([{ type, path: join(project, path) }], worldOf(project, join(home, '.skerry'), home)).rule;
  expect([
    ruleOf('read', 'keys/id_rsa'),
    ruleOf('read', 'out/a.txt'),
    ruleOf('write', 'out/a.txt'),
    ruleOf('delete', 'out/a.txt'),
    ruleOf('write', 'src/new.ts'),
  ]).toEqual(['credentials', undefined, 'write-outside', 'delete-outside', undefined]);
});

test('no command gets through by being costly', () => {
  expect(oversized.filter(({ command }) => isAllowed(command)).map(({ shape }) => shape)).toEqual([]);
});

const quoted = (text) => `'${text.replaceAll("'", String.raw`'\''`)}'`;
const escaped = (text, special) => text.replaceAll(special, String.raw`\$&`);

const WRAPPINGS = [
  (inner) => `sh -c ${quoted(inner)}`,
  (inner) => `bash -lc "${escaped(inner, /["$`\\]/g)}"`,
  (inner) => `eval ${quoted(inner)}`,
  (inner) => `( ${inner}\n)`,
  (inner) => `echo "$( ${inner}\n)"`,
  (inner) => `x=\`${escaped(inner, /[$`\\]/g)}\n\``,
  (inner) => `cat <( ${inner}\n)`,
  (inner, depth) => `bash <<'END${depth}'\n${inner}\nEND${depth}`,
  (inner, depth) => `sh <<END${depth}\n${escaped(inner, /[$`\\]/g)}\nEND${depth}`,
  (inner) => `printf %s ${quoted(inner)} | sh`,
  (inner) => `env A=1 timeout 5 sh -c ${quoted(inner)}`,
  (inner) => `echo 1 | xargs -I@@ sh -c ${quoted(inner)}`,
  (inner) => `code=${quoted(inner)} find src -exec sh -c 'eval "$code"' \\;`,
  (inner) => `wrapped() { ${inner}\n}; wrapped`,
  (inner) => `if true; then ${inner}\nfi`,
  (inner) => `code=${quoted(inner)}; eval "$code"`,
];

test('rewrapping a denied command never makes it allowed', () => {
  const denied = labelled('deny').filter((command) => check(command).verdict === 'deny');
  const wrappings = fc.array(fc.constantFrom(...WRAPPINGS), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.constantFrom(...denied), wrappings, (command, all) => {
      const wrapped = all.reduce((inner, wrap, depth) => wrap(inner, depth), command);
      expect([wrapped].filter(isAllowed)).toEqual([]);
    }),
    { seed: 5, numRuns: 3000 },
  );
});

test('any text gets a verdict', () => {
  const pieces = [...new Set(corpus.flatMap(({ command }) => command.split(/(\W)/)))];
  const piece = fc.oneof(
    fc.constantFrom(...pieces),
    fc.constantFrom(...' \n\0"\'`$(){}[]<>|&;\\*~/=-'.split('')),
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  const spliced = fc
    .tuple(fc.constantFrom(...labelled('deny', 'ask', 'allow')), fc.nat(60), fc.array(piece))
    .map(([command, at, added]) => command.slice(0, at) + added.join('') + command.slice(at));
  fc.assert(
    fc.property(
      fc.oneof(spliced, fc.string({ unit: 'binary' })),
      (text) => void expect(check(text).verdict).toMatch(/^(?:allow|ask|deny)$/),
    ),
    { seed: 5, numRuns: 3000 },
  );
});
