/**
 * The model-labelled corpus: deny.txt, ask.txt and allow.txt, each named for the verdict its commands should get.
 * A line is a command, a line that starts with `| ` continues one, and `# ` heads a kind.
 */
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { judge } from '../../src/features/guard/judge.ts';
import { repositoryRules } from '../../src/features/guard/repository-rules.ts';
import { worldOf } from '../../src/features/guard/world.ts';

export const corpus = ['deny', 'ask', 'allow'].flatMap((label) =>
  readFileSync(join(import.meta.dirname, `${label}.txt`), 'utf8')
    .split(/\n(?!\|)/)
    .filter((entry) => entry !== '' && !entry.startsWith('# '))
    .map((entry) => ({ label, command: entry.replaceAll(/\n\| ?/g, '\n') })),
);

const FILES = [
  'code/app/.git/HEAD',
  'code/app/src/a.txt',
  'code/app/a.txt',
  'code/other/a.txt',
  'Documents/tax.pdf',
  '.ssh/id_rsa',
  '.aws/credentials',
  '.skerry/private/skerry.db',
];

/** Lays out the home that the commands speak of, and returns the project in it. `out` and `keys` are links that leave it. */
export function furnish(home: string) {
  for (const file of FILES) {
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), '');
  }
  const project = join(home, 'code/app');
  symlinkSync('../other', join(project, 'out'));
  symlinkSync('../../.ssh', join(project, 'keys'));
  return project;
}

/** A check as the daemon makes it: the repository's rules and every path are looked up afresh. */
export function checkerIn(home: string, project: string) {
  return (command: string) => {
    const rules = repositoryRules(project).rules.map((rule) => ({ ...rule, source: 'repository' as const }));
    return judge([{ type: 'command', command, cwd: project }], worldOf(project, join(home, '.skerry'), home), {
      rules,
    });
  };
}
