import { join } from 'node:path';
import type { Caller, Delegate } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import { parsePluginName, pluginName } from '../../contract/permissions.ts';
import { withModules, type HookEvent, type Manifest } from '../../contract/plugin-manifest.ts';
import { hasNativeCode } from '../../contract/plugin-preview.ts';
import type { Plugin } from '../../contract/plugin.ts';
import { routes } from '../../contract/routes.ts';
import type { Kernel } from '../../kernel/kernel.ts';

export type Installed = {
  id: string;
  source: string;
  /** As its file has it. */
  declared: Manifest;
  /** With what its `modules` add. */
  manifest: Manifest;
  modules: string[];
  mutedHooks: HookEvent[];
  sha256: string;
  key: string;
  enabled: number;
  trusted?: string;
  mayAllow?: number;
  servicePid?: number;
  programId?: string;
};

type Lists = 'manifest' | 'modules' | 'mutedHooks';
type Row = Omit<Installed, Lists | 'declared'> & Record<Lists, string>;

function installedOf(row: Row): Installed {
  const [declared, modules] = [JSON.parse(row.manifest) as Manifest, JSON.parse(row.modules) as string[]];
  const mutedHooks = JSON.parse(row.mutedHooks) as HookEvent[];
  return { ...row, declared, manifest: withModules(declared, modules), modules, mutedHooks };
}

const rowOf = ({ declared, modules, mutedHooks, ...plugin }: Installed): Row => ({
  ...plugin,
  manifest: JSON.stringify(declared),
  modules: JSON.stringify(modules),
  mutedHooks: JSON.stringify(mutedHooks),
});

/** What lasts only as long as this daemon. */
type Live = Partial<Pick<Plugin, 'native' | 'problem' | 'badges'>>;

export const isTrusted = ({ trusted, sha256 }: Installed) => trusted === sha256;

/** The plugins, held in memory too, since the guard looks at them before each tool call. */
export function createRecords({ db, events, home }: Kernel) {
  const plugins = new Map(db.all<Row>('SELECT * FROM plugins').map((row) => [row.id, installedOf(row)]));
  const live = new Map<string, Live>();
  const root = join(home.private, 'plugins');

  const all = () => [...plugins.values()].sort((a, b) => a.id.localeCompare(b.id));
  const dataOf = (id: string) => join(root, id, 'data');

  function get(id: string) {
    const plugin = plugins.get(id);
    if (!plugin) throw new SkerryError('NOT_FOUND', `There is no plugin ${id}. \`skerry plugin list\` shows them.`);
    return plugin;
  }

  function recordOf(plugin: Installed): Plugin {
    const { id, source, manifest, modules, mutedHooks, sha256, key, enabled, mayAllow } = plugin;
    const { native: ofService = 'stopped', problem, badges = {} } = live.get(id) ?? {};
    const native = isTrusted(plugin) ? ofService : 'untrusted';
    return {
      id,
      source,
      manifest,
      modules,
      mutedHooks,
      sha256,
      enabled: enabled === 1,
      native: hasNativeCode(manifest) ? native : undefined,
      problem,
      mayAllow: mayAllow === 1 && isTrusted(plugin),
      folders: db.all<{ path: string }>('SELECT path FROM libraries WHERE pluginId = ?', id).map(({ path }) => path),
      badges,
      base: routes.plugin(key),
    };
  }

  function save(plugin: Installed, by?: Caller) {
    events.record({ type: 'plugin.changed', plugin: recordOf(plugin) }, by, () => db.put('plugins', rowOf(plugin)));
    plugins.set(plugin.id, plugin);
    return plugin;
  }

  return {
    root,
    all,
    get,
    save,
    dataOf,
    find: (id: string) => plugins.get(id),
    list: () => all().map(recordOf),
    /** Each version has a folder of its own, so an update is one write to the database. */
    folderOf: ({ id, sha256 }: Pick<Installed, 'id' | 'sha256'>) => join(root, id, sha256),
    update: (id: string, changes: Partial<Installed>, by?: Caller) => save({ ...get(id), ...changes }, by),
    liveOf: (id: string) => live.get(id) ?? {},
    show(id: string, changes: Live) {
      if (!plugins.has(id)) return;
      live.set(id, { ...live.get(id), ...changes });
      void db.surely(() => plugins.has(id) && save(get(id)));
    },
    /** Those whose native code may run. */
    active: () => all().filter((plugin) => plugin.enabled && isTrusted(plugin)),
    ofCaller: (caller: Caller) => get(parsePluginName(caller.kind === 'plugin' ? caller.id : '').id ?? ''),
    callerOf: ({ id, manifest: { name, permissions } }: Installed): Delegate => ({
      kind: 'plugin',
      id: pluginName(id),
      name: `plugin ${name}`,
      profile: 'ask',
      cwd: dataOf(id),
      permissions,
    }),
    remove(id: string, by: Caller) {
      events.record({ type: 'plugin.removed', id }, by, () => db.run('DELETE FROM plugins WHERE id = ?', id));
      plugins.delete(id);
      live.delete(id);
    },
  };
}

export type Records = ReturnType<typeof createRecords>;
