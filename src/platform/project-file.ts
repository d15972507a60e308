import { readFileSync, statSync } from 'node:fs';
import type { z } from 'zod';
import { messageOf } from '../contract/errors.ts';
import { parseJson } from './json.ts';

const MAX_FILE_BYTES = 256 * 1024;

/** One of the JSON files in a project's `.skerry`. If there is none, it gives neither data nor a problem. */
export function readProjectFile<Data>(path: string, schema: z.ZodType<Data>): { data?: Data; problem?: string } {
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat) return {};
  if (!stat.isFile() || stat.size > MAX_FILE_BYTES) return { problem: 'it is not a file, or is too large' };

  try {
    const { data, error } = schema.safeParse(parseJson(new TextDecoder().decode(readFileSync(path))));
    const problem = error?.issues
      .slice(0, 3)
      .map((issue) => [issue.path.join('.'), issue.message].filter(Boolean).join(': '))
      .join('; ');
    return { data, problem };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
