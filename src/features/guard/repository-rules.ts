import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import { GuardRule } from '../../contract/guard.ts';
import { REPOSITORY_RULES } from './places.ts';

const MAX_FILE_BYTES = 256 * 1024;

const File = z.strictObject({ rules: z.array(GuardRule).max(500) });

/** A file that cannot be read gives a `problem`, since what it meant to forbid is then unknown. */
export function repositoryRules(project: string): { rules: GuardRule[]; problem?: string } {
  const path = join(project, REPOSITORY_RULES);
  const faulty = (cause: string) => ({
    rules: [],
    problem: `${path} cannot be read (${cause}), so what it forbids is not known. Ask the person to mend it.`,
  });

  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat) return { rules: [] };
  if (!stat.isFile() || stat.size > MAX_FILE_BYTES) return faulty('it is not a file, or is too large');

  const errors: ParseError[] = [];
  const { data, error } = File.safeParse(
    parse(new TextDecoder().decode(readFileSync(path)), errors, { allowTrailingComma: true }),
  );
  if (errors[0]) return faulty(`it is not UTF-8 JSON: ${printParseErrorCode(errors[0].error)}`);
  return (
    data ??
    faulty(
      error.issues
        .slice(0, 3)
        .map((issue) => [issue.path.join('.'), issue.message].filter(Boolean).join(': '))
        .join('; '),
    )
  );
}
