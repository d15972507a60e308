/** An agent's reply against a JSON Schema, and a made-up one for a dry run. */
import { Validator, type Schema } from '@cfworker/json-schema';
import { messageOf } from '../contract/errors.ts';
import type { Outcome } from '../contract/script-frames.ts';

const MAX_FAULTS = 5;
const MAX_SAMPLE_DEPTH = 8;

/** Models often put JSON in a fence, or between two sentences. */
function jsonIn(text: string): { value: unknown } | undefined {
  const fenced = text.split(/^\s*```\w*\s*$/m).filter((_, index) => index % 2 === 1);
  const between = (open: string, close: string) => text.slice(text.indexOf(open), text.lastIndexOf(close) + 1);
  const brackets = [between('{', '}'), between('[', ']')].toSorted((a, b) => b.length - a.length);
  for (const candidate of [text, ...fenced.toReversed(), ...brackets]) {
    try {
      return { value: JSON.parse(candidate) as unknown };
    } catch {
      // The next may be.
    }
  }
  return undefined;
}

export function checkReply(schema: Schema, text: string): Outcome {
  const found = jsonIn(text);
  if (!found) return { error: 'it holds no JSON' };
  try {
    const { valid, errors } = new Validator(schema, '2020-12', false).validate(found.value);
    const faults = errors.slice(-MAX_FAULTS).map(({ instanceLocation, error }) => `${instanceLocation}: ${error}`);
    return valid ? found : { error: faults.join(' ') };
  } catch (error) {
    return { error: `the schema cannot be used (${messageOf(error)})` };
  }
}

/** Every list has one item, so that a dry run goes through each loop. */
export function sampleOf(schema: Schema | boolean | undefined, depth = 0): unknown {
  if (typeof schema !== 'object' || depth > MAX_SAMPLE_DEPTH) return null;
  if ('const' in schema) return schema.const;
  if (schema.enum) return schema.enum[0];
  const [choice] = schema.anyOf ?? schema.oneOf ?? schema.allOf ?? [];
  if (choice) return sampleOf(choice, depth + 1);

  const [type = schema.properties && 'object'] = [schema.type].flat();
  if (type === 'array') return [sampleOf([schema.items].flat()[0], depth + 1)];
  if (type === 'object')
    return Object.fromEntries(
      Object.entries(schema.properties ?? {}).map(([name, field]) => [name, sampleOf(field, depth + 1)]),
    );
  if (type === 'number' || type === 'integer') return schema.minimum ?? 1;
  if (type === 'boolean') return true;
  return type === 'string' ? 'sample' : null;
}
