/** `skerry.plugin.json`. Its JSON Schema in types/ is generated from this. */
import { z } from 'zod';
import { argument } from './fields.ts';
import { grantOf, PERMISSIONS, type Permission } from './permissions.ts';

export const MANIFEST_FILE = 'skerry.plugin.json';

/** Short, since two of them and a prefix make a tool's name, which may have 64 characters. */
export const slug = z
  .string()
  .regex(/^[a-z](?:-?[a-z\d]){1,23}$/, 'must be 2 to 24 small letters and digits, with single dashes')
  .max(24);
const label = z.string().trim().min(1).max(60);
const path = z
  .string()
  .regex(
    /^(?:\.\/)?(?!.*\/\.)[\w@+-][\w@+./ -]{0,199}$/,
    "must be a path inside the plugin's folder, with no hidden part",
  );
const folders = z
  .array(argument.regex(/^~?(?:\/(?!\.\.?(?:\/|$))[^/*?[\]]+)+\/?$/, 'must be a plain path that begins with / or ~/'))
  .max(16)
  .default([]);

const PermissionName = z.enum(Object.keys(PERMISSIONS) as [Permission, ...Permission[]]);

export const Surface = z.strictObject({
  id: slug,
  kind: z.enum(['home', 'island', 'card', 'window']),
  title: label,
  entry: path.describe('An HTML file'),
  width: z.int().min(320).max(2000).default(420).describe('Of a card or a window'),
  height: z.int().min(48).max(2000).default(240),
});
export type Surface = z.infer<typeof Surface>;

export const Role = z.enum(['lead', 'orchestrator', 'agent', 'link']);

const Field = z.strictObject({
  id: slug,
  label,
  options: z.array(label).min(1).max(20).optional().describe('Without them, it is text'),
});
const Form = z.strictObject({ title: label, fields: z.array(Field).max(8).default([]) });

export const HookEvent = z.enum([
  'session-start',
  'prompt-submit',
  'tool-call',
  'permission-request',
  'permission-result',
  'stop',
  'session-end',
]);
export type HookEvent = z.infer<typeof HookEvent>;

/** What a module may add to its plugin. */
const Lists = z.strictObject({
  permissions: z.array(PermissionName).default([]),
  hosts: z
    .array(
      z
        .string()
        .regex(
          /^(?:\*\.)?[a-z\d-]+(?:\.[a-z\d-]+)*(?::\d{1,5})?$/,
          'must be a host in lower case, such as api.example.com',
        ),
    )
    .max(32)
    .default([]),
  reads: folders,
  writes: folders,
  surfaces: z.array(Surface).max(16).default([]),
  guard: z
    .array(z.enum(['command', 'read', 'write', 'delete']))
    .default([])
    .describe('The kinds of deed that it decides on'),
  hooks: z.array(HookEvent).default([]),
  tools: z
    .array(
      z.strictObject({
        name: slug,
        description: z.string().trim().min(1).max(500),
        input: z
          .looseObject({ type: z.literal('object') })
          .default({ type: 'object' })
          .describe('A JSON Schema'),
        roles: z.array(Role).min(1).default(['lead', 'orchestrator', 'agent']),
      }),
    )
    .max(16)
    .default([]),
  cardActions: z
    .array(z.strictObject({ id: slug, title: label }))
    .max(8)
    .default([]),
});
export type Lists = z.infer<typeof Lists>;

const description = z.string().trim().max(500).optional();

const Fields = z.strictObject({
  $schema: z.string().optional(),
  id: slug,
  name: label,
  version: z.string().trim().min(1).max(40),
  description,
  ...Lists.shape,
  service: path.optional().describe('A JavaScript module'),
  program: z.strictObject({ command: argument.min(1), args: z.array(argument).max(32).default([]) }).optional(),
  launch: Form.extend({
    always: z.boolean().default(false).describe('It takes part in every launch, unasked'),
  }).optional(),
  environment: Form.extend({ remote: z.boolean().optional().describe('Its agents run on another machine') }).optional(),
  modules: z
    .array(z.strictObject({ id: slug, title: label, description, ...Lists.shape }))
    .max(16)
    .optional()
    .describe('Parts that are off until the person turns them on'),
});

/** The fields that mean nothing without a permission. */
const NEEDS = {
  hosts: 'network',
  reads: 'files',
  writes: 'files',
  program: 'program',
  launch: 'launch',
  environment: 'environment',
  guard: 'guard',
  hooks: 'hooks',
  tools: 'tools',
  cardActions: 'cards',
} as const;

export type Manifest = z.infer<typeof Fields>;

/** The manifest as it counts while these modules are on. */
export function withModules(manifest: Manifest, ids: string[]): Manifest {
  const parts = [manifest, ...(manifest.modules ?? []).filter(({ id }) => ids.includes(id))];
  const lists = Lists.keyof().options.map((field) => [
    field,
    [...new Set(parts.flatMap<unknown>((part) => part[field]))],
  ]);
  return { ...manifest, ...(Object.fromEntries(lists) as Lists) };
}

function* lacksOf(manifest: Manifest) {
  for (const [field, permission] of Object.entries(NEEDS)) {
    const isUsed = [manifest[field as keyof typeof NEEDS] ?? []].flat().length > 0;
    if (isUsed && !manifest.permissions.includes(permission))
      yield { field, message: `needs the permission ${permission}` };
    else if (isUsed && !manifest.service && (field === 'cardActions' || grantOf(permission).needsService))
      yield { field, message: 'needs a service' };
  }
}

export const Manifest = Fields.superRefine((manifest, context) => {
  const refuse = (message: string, ...where: (string | number)[]) =>
    context.addIssue({ code: 'custom', path: where, message });
  const ids = (manifest.modules ?? []).map(({ id }) => id);
  const lacks = [...lacksOf(manifest)];
  for (const { field, message } of lacks) refuse(message, field);
  // Each module must work with no other.
  for (const [index, id] of lacks.length > 0 ? [] : ids.entries())
    for (const { field, message } of lacksOf(withModules(manifest, [id]))) refuse(message, 'modules', index, field);
  for (const [field, all] of Object.entries({
    modules: ids,
    surfaces: withModules(manifest, ids).surfaces.map(({ id }) => id),
  }))
    if (new Set(all).size < all.length) refuse('two have the same id', field);
});
