/** A plugin's cards and Home widgets come when it is enabled, and go when it is disabled. */
import { SIDES } from '../../contract/limits.ts';
import { parsePluginName, pluginName } from '../../contract/permissions.ts';
import type { Surface } from '../../contract/plugin-manifest.ts';
import type { Plugin } from '../../contract/plugin.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { createHome } from './home.ts';
import type { createRecords } from './records.ts';

const HEADER_PX = 38;

export function followPlugins(
  { db, events }: Kernel,
  records: ReturnType<typeof createRecords>,
  home: ReturnType<typeof createHome>,
) {
  function show(pluginId: string, { id: surfaceId, width, height }: Surface, isShown: boolean) {
    const id = pluginName(pluginId, surfaceId);
    if (isShown === Boolean(records.find(id))) return;
    const size = { width, height: Math.max(SIDES.plugin.minHeight, height + HEADER_PX) };
    if (isShown) records.save({ id, kind: 'plugin', ...records.makeRoom(size), z: records.front() });
    else records.delete(id);
  }

  /** Each is offered once, so one that the person has put away stays away. */
  function follow(id: string, { enabled, manifest }: Partial<Plugin>) {
    const wanted = new Map(
      (enabled ? (manifest?.surfaces ?? []) : []).map((surface) => [pluginName(id, surface.id), surface]),
    );
    const offered = db
      .all<{ id: string }>('SELECT id FROM offeredSurfaces')
      .map((row) => row.id)
      .filter((name) => parsePluginName(name).id === id);
    const gone = offered.filter((name) => !wanted.has(name));
    const added = [...wanted].filter(([name]) => !offered.includes(name));
    if (gone.length + added.length === 0) return;

    for (const name of gone) {
      db.run('DELETE FROM offeredSurfaces WHERE id = ?', name);
      if (records.find(name)) records.delete(name);
    }
    for (const [name, surface] of added) {
      db.put('offeredSurfaces', { id: name });
      if (surface.kind === 'card') show(id, surface, true);
    }
    const widgets = added.filter(([, { kind }]) => kind === 'home').map(([kind]) => ({ kind, columns: 2 }));
    home.change({ widgets: [...home.current().widgets.filter(({ kind }) => !gone.includes(kind)), ...widgets] });
  }

  events.derive((change) => {
    if (change.type === 'plugin.changed') follow(change.plugin.id, change.plugin);
    if (change.type === 'plugin.removed') follow(change.id, {});
  });
  return show;
}
