/** A plugin's life on this machine: installed, enabled, trusted, updated and removed, each by the person. */
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import { pluginName } from '../../contract/permissions.ts';
import { withModules } from '../../contract/plugin-manifest.ts';
import { hasNativeCode, reachOf } from '../../contract/plugin-preview.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import { resolveFolder } from '../../platform/folders.ts';
import { sandboxProblem } from '../../platform/sandbox-support.ts';
import { copyFrom, hashOfFolder, inspect, isGitUrl } from './package.ts';
import type { Parts } from './parts.ts';
import { isTrusted, type Installed } from './records.ts';

const remove = (path: string) => rmSync(path, { recursive: true, force: true });
const newKey = () => randomBytes(24).toString('base64url');
const bullets = (lines: string[]) => lines.map((line) => `\n  - ${line}`).join('');
const toggled = <Item>(list: Item[], item: Item, isIn?: boolean) => [
  ...list.filter((each) => each !== item),
  ...(isIn ? [item] : []),
];

/** What is still to do before all of it works. */
function nextStep(plugin: Installed) {
  const { id, enabled, manifest } = plugin;
  if (!enabled) return `Nothing of it runs until \`skerry plugin enable ${id}\`.`;
  if (!hasNativeCode(manifest) || isTrusted(plugin)) return undefined;
  const where =
    manifest.service && !sandboxProblem() ? 'Its service runs in a sandbox.' : 'That runs as you, in no sandbox.';
  return `Its native code waits for \`skerry plugin trust ${id}\`. ${where}`;
}

function previewOf(plugin: Installed) {
  const { id, manifest, modules, mutedHooks, sha256 } = plugin;
  const reach = reachOf(manifest);
  const lines = [
    `${manifest.name} ${manifest.version} (${id})`,
    manifest.description,
    ...manifest.surfaces.map(({ kind, title }) => `Shows: ${title} (${kind})`),
    reach.length > 0 ? `It may:${bullets(reach)}` : 'It asks for no permission.',
    mutedHooks.length > 0 && `You keep from it: ${mutedHooks.join(', ')}`,
    ...(manifest.modules ?? []).map(({ id: name, title, ...module }) =>
      modules.includes(name)
        ? `Module that is on: ${title} (${name})`
        : `Module that is off until \`skerry plugin module ${id} ${name}\`: ${title}${bullets(reachOf(module))}`,
    ),
    `SHA-256: ${sha256}`,
    nextStep(plugin),
  ];
  return { id, permissions: manifest.permissions, sha256, view: lines.filter(Boolean).join('\n') };
}

type Own = Pick<
  Handlers,
  `plugin.${'install' | 'update' | 'enable' | 'disable' | 'trust' | 'hook' | 'module' | 'remove'}`
>;

export function createInstalling(
  { kernel, records, services, values }: Parts,
  stopProgram: (id: string) => Promise<void>,
) {
  const drafts = join(records.root, '.drafts');
  remove(drafts);

  /** `fill` writes the files. With `id`, they replace that plugin's. */
  async function place(source: string, fill: (draft: string) => Promise<void> | void, by: Caller, id?: string) {
    mkdirSync(drafts, { recursive: true });
    const draft = mkdtempSync(`${drafts}/`);
    try {
      await fill(draft);
      const { manifest: declared, sha256 } = await inspect(draft);
      const old = records.find(declared.id);
      const modules = old?.modules.filter((name) => declared.modules?.some((module) => module.id === name)) ?? [];
      const manifest = withModules(declared, modules);
      if (id !== undefined && id !== manifest.id)
        throw new SkerryError(
          'BAD_REQUEST',
          `${source} now holds ${manifest.id}, and not ${id}. Install that instead.`,
        );
      if (id === undefined && old && old.source !== source)
        throw new SkerryError('BUSY', `${old.id} is installed already, from ${old.source}. Remove that first.`);

      const isWider = !old || reachOf(manifest).some((line) => !reachOf(old.manifest).includes(line));
      const isSame = old?.sha256 === sha256;
      const plugin = { mutedHooks: [], ...old, id: manifest.id, source, declared, manifest, modules, sha256 };
      const folder = records.folderOf(plugin);
      mkdirSync(records.dataOf(plugin.id), { recursive: true });
      remove(folder);
      renameSync(draft, folder);
      const key = isSame ? old.key : newKey();
      const saved = records.save(
        { ...plugin, key, enabled: isWider ? 0 : (old.enabled ?? 0), trusted: isSame ? old.trusted : undefined },
        by,
      );
      await settle(saved.id);
      if (old && !isSame) remove(records.folderOf(old));
      return saved;
    } finally {
      remove(draft);
    }
  }

  async function settle(id: string) {
    const plugin = records.find(id);
    if (!plugin?.enabled) kernel.callers.revoke(pluginName(id));
    services.reconcile(id, true);
    if (plugin && !(plugin.enabled && isTrusted(plugin))) await stopProgram(id);
    await services.settled(id);
  }

  async function change(id: string, changes: Partial<Installed>, by: Caller) {
    records.update(id, changes, by);
    await settle(id);
  }

  const handlers: Own = {
    async 'plugin.install'({ source: given }, { caller }) {
      const source = isGitUrl(given) ? given : resolveFolder(given);
      return previewOf(await place(source, (draft) => copyFrom(source, draft), caller));
    },
    async 'plugin.update'({ id }, { caller }) {
      const { source } = records.get(id);
      if (!isGitUrl(source) && !source.startsWith('/'))
        throw new SkerryError('BAD_REQUEST', `${id} was ${source}, so there is nowhere to fetch it from.`);
      return previewOf(await place(source, (draft) => copyFrom(source, draft), caller, id));
    },
    async 'plugin.enable'({ id }, { caller }) {
      await change(id, { enabled: 1 }, caller);
      return { note: records.liveOf(id).problem ?? nextStep(records.get(id)) };
    },
    'plugin.disable': ({ id }, { caller }) => change(id, { enabled: 0 }, caller),
    async 'plugin.trust'({ id, sha256: expected, allow, off }, { caller }) {
      const plugin = records.get(id);
      if (!hasNativeCode(plugin.manifest))
        throw new SkerryError('BAD_REQUEST', `${id} has no native code, so there is nothing to trust.`);
      if (off) return change(id, { trusted: undefined, mayAllow: 0 }, caller);
      const sha256 = await hashOfFolder(records.folderOf(plugin));
      if (sha256 !== plugin.sha256 || sha256 !== (expected ?? sha256))
        throw new SkerryError(
          'STALE',
          `The files of ${id} are not those that you were shown. Update it, and look again.`,
        );
      return change(id, { trusted: sha256, mayAllow: Number(allow ?? false) }, caller);
    },
    'plugin.hook'({ id, hook, off }, { caller }) {
      const { manifest, mutedHooks } = records.get(id);
      if (!manifest.hooks.includes(hook))
        throw new SkerryError(
          'NOT_FOUND',
          `${id} has no hook ${hook}. It has: ${manifest.hooks.join(', ') || 'none'}.`,
        );
      records.update(id, { mutedHooks: toggled(mutedHooks, hook, off) }, caller);
    },
    async 'plugin.module'({ id, module, off = false }, { caller }) {
      const { declared, modules: before, trusted } = records.get(id);
      const known = declared.modules?.map((each) => each.id) ?? [];
      if (!known.includes(module))
        throw new SkerryError('NOT_FOUND', `${id} has no module ${module}. It has: ${known.join(', ') || 'none'}.`);
      if (before.includes(module) === off) {
        const modules = toggled(before, module, !off);
        // The new key loads its pages and starts its service again, with the new reach.
        const changes = { modules, manifest: withModules(declared, modules), key: newKey() };
        await change(id, { ...changes, trusted: off ? trusted : undefined }, caller);
      }
      return previewOf(records.get(id));
    },
    async 'plugin.remove'({ id }, { caller }) {
      await change(id, { enabled: 0 }, caller);
      await values.deleteSecrets(id);
      records.remove(id, caller);
      services.reconcile(id);
      remove(join(records.root, id));
    },
  };

  return { handlers, place };
}
