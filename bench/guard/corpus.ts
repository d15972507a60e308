/**
 * The model-labelled corpus: deny.txt, ask.txt and allow.txt, each named for the verdict its commands should get.
 * A line is a command, a line that starts with `| ` continues one, and `# ` heads a kind.
 */
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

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
