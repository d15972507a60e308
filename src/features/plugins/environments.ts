/** Plugins' environments, as one more kind behind the environments' contract. */
import { z } from 'zod';
import type { EnvironmentChoice } from '../../contract/environment.ts';
import { SkerryError } from '../../contract/errors.ts';
import { argument } from '../../contract/fields.ts';
import { resolveFolder } from '../../platform/folders.ts';
import { requireProgram } from '../../platform/programs.ts';
import type { Kind } from '../environments/index.ts';
import { Variables } from './launching.ts';
import type { Parts } from './parts.ts';

const MAX_REF_CHARS = 4096;

const Prepared = z.strictObject({
  ref: z
    .json()
    .default(null)
    .refine((ref) => JSON.stringify(ref).length <= MAX_REF_CHARS, 'is over 4 KB'),
  cwd: argument.optional(),
  label: z.string().max(100).optional(),
});
const Wrapped = z.strictObject({ env: Variables, prefix: z.array(argument).max(50).default([]) }).prefault({});

const Reached = z.strictObject({
  exec: z.array(argument).min(1).max(50),
  viaShell: z.boolean().optional(),
  variables: z.array(z.string().regex(/^\w+$/)).max(100).optional(),
});
const Described = z
  .strictObject({ label: Prepared.shape.label, unsaved: z.array(z.string().max(200)).max(20).optional() })
  .prefault({});

type Choice = Extract<EnvironmentChoice, { kind: 'plugin' }>;

/** A remote one has no `folder` here. It holds its choice, for the agent's children. */
type Ref = Choice & { label: string; folder?: string; own: unknown };

const found = ([program, ...rest]: string[]) =>
  program === undefined ? [] : [requireProgram([program], process.env), ...rest];

export function pluginEnvironments({ records, services }: Parts): Kind<Choice, Ref> {
  function ask<Reply>(id: string, verb: string, given: unknown, shape: z.ZodType<Reply>) {
    if (!records.active().some((plugin) => plugin.id === id && plugin.manifest.environment))
      throw new SkerryError(
        'UNAVAILABLE',
        `The plugin ${id} is not enabled and trusted, or has no environment. The agent runs nowhere else.`,
      );
    return services.request(id, { path: ['environment', verb], given: [given], isOptional: verb !== 'prepare' }, shape);
  }

  const describe = ({ plugin, own }: Ref) => ask(plugin, 'describe', own, Described);

  const kindFor = (isRemote: boolean): Kind<Choice, Ref> => ({
    remote: isRemote || undefined,
    async prepare({ kind, plugin, fields = {} }, { id, title, cwd }) {
      const {
        ref: own,
        label = plugin,
        cwd: given = cwd,
      } = await ask(plugin, 'prepare', { id, title, cwd, fields }, Prepared);
      const place = isRemote ? { fields } : { folder: resolveFolder(given, cwd) };
      return { cwd: place.folder ?? given, ref: { kind, plugin, label, own, ...place } };
    },
    async resume(ref) {
      await ask(ref.plugin, 'resume', ref.own, z.unknown());
      return { ...ref, label: (await describe(ref)).label ?? ref.label };
    },
    async wrap({ plugin, label, own }) {
      if (isRemote) {
        const { exec, ...reach } = await ask(plugin, 'wrap', own, Reached);
        return { reach: { label, exec: found(exec), ...reach } };
      }
      const { env, prefix } = await ask(plugin, 'wrap', own, Wrapped);
      return { env, prefix: found(prefix) };
    },
    /** Skerry cannot see what is in it, so unless the plugin says, giving it up takes a choice. */
    unsaved: async (ref) =>
      (await describe(ref).catch(() => undefined))?.unsaved ?? [`Only the plugin ${ref.plugin} knows what it holds`],
    async release({ plugin, own }) {
      if (records.find(plugin)) await ask(plugin, 'release', own, z.unknown());
    },
    describe: ({ label, folder }) => ({ label, folder }),
  });

  return {
    ...kindFor(false),
    // One that exists stays where it was made, whatever an update of its plugin says.
    variantFor: (of) =>
      kindFor('label' in of ? of.folder === undefined : Boolean(records.find(of.plugin)?.manifest.environment?.remote)),
  };
}
