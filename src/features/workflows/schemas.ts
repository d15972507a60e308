/** A step's JSON Schema is checked before its agent starts, since a broken one would refuse every reply that was paid for. */
import { z } from 'zod';

const TYPES = ['string', 'number', 'integer', 'boolean', 'null', 'array', 'object'];

/** The keywords that scripts use. Others are the validator's to judge. */
const Keywords = z.object({
  type: z.preprocess((type) => [type ?? []].flat(), z.array(z.enum(TYPES))).optional(),
  required: z.array(z.string()).optional(),
  enum: z.array(z.unknown()).min(1).optional(),
  pattern: z.string().refine(compiles, 'Not a regular expression').optional(),
  properties: z.record(z.string(), z.unknown()).default({}),
  items: z.unknown().optional(),
  anyOf: z.array(z.unknown()).default([]),
  oneOf: z.array(z.unknown()).default([]),
  allOf: z.array(z.unknown()).default([]),
});

function compiles(pattern: string) {
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

export function checkSchema(schema: unknown, path = 'schema') {
  if (typeof schema === 'boolean') return;
  const { data, error } = Keywords.safeParse(schema);
  const [issue] = error?.issues ?? [];
  if (!data) throw new Error(`agent(): ${[path, ...(issue?.path.slice(0, 1) ?? [])].join('.')}: ${issue?.message}`);
  for (const [name, field] of Object.entries(data.properties)) checkSchema(field, `${path}.properties.${name}`);
  for (const keyword of ['items', 'anyOf', 'oneOf', 'allOf'] as const)
    for (const part of [data[keyword] ?? []].flat()) checkSchema(part, `${path}.${keyword}`);
}
