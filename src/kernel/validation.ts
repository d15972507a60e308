import type { z } from 'zod';
import { SkerryError } from '../contract/errors.ts';
import { actions, type ActionName } from '../contract/registry.ts';

const MAX_PROBLEMS = 5;

function explain(issue: z.core.$ZodIssue, name: ActionName) {
  const field = issue.path.join('.');
  if (issue.code === 'unrecognized_keys' && !field) {
    const known = Object.keys(actions[name].accepted.shape).join(', ') || 'none';
    return `unknown field ${issue.keys.slice(0, MAX_PROBLEMS).join(', ')} (its fields: ${known})`;
  }
  if (issue.code === 'invalid_type' && !field) return 'the input must be a JSON object';
  if (issue.code === 'invalid_type' && issue.input === undefined) return `${field} is required`;
  return `${field}: ${issue.message.replace(/^Invalid (input|option): /, '')}`;
}

/** The one place where a caller's input is parsed. */
export function validate(name: ActionName, input: unknown) {
  const parsed = actions[name].accepted.safeParse(input, { reportInput: true });
  if (parsed.success) return parsed.data as { requestId?: string; env?: unknown };
  const { issues } = parsed.error;
  const tooLarge = issues.some((issue) => issue.code === 'too_big' && issue.origin === 'string');
  const problems = issues.slice(0, MAX_PROBLEMS).map((issue) => explain(issue, name));
  throw new SkerryError(tooLarge ? 'TOO_LARGE' : 'BAD_REQUEST', `Wrong input for ${name}: ${problems.join('; ')}.`);
}
