/** The parts of a plugin that the person turns on or off one by one. */
import { reachOf } from '../../contract/plugin-preview.ts';
import type { Plugin } from '../../contract/plugin.ts';
import { visible } from '../../contract/visible.ts';
import { useSession } from '../session/session.ts';

export function PluginChoices({ plugin: { id, manifest, modules, mutedHooks } }: { plugin: Plugin }) {
  const { attempt } = useSession();
  return (
    <>
      {manifest.modules?.map(({ id: module, title, description, ...lists }) => (
        <label key={module} className="setting">
          <span>
            {visible(title)} <span className="dim">(optional)</span>
            {description && <small>{visible(description)}</small>}
            {reachOf(lists).length > 0 && <small>It may: {visible(reachOf(lists).join('; '))}</small>}
          </span>
          <input
            className="switch"
            type="checkbox"
            checked={modules.includes(module)}
            onChange={({ target }) => void attempt('plugin.module', { id, module, off: !target.checked })}
          />
        </label>
      ))}
      {manifest.hooks.length > 0 && (
        <fieldset className="plugin-hooks">
          <legend className="label">The hooks that you trust it with</legend>
          {manifest.hooks.map((hook) => (
            <label key={hook}>
              <input
                type="checkbox"
                checked={!mutedHooks.includes(hook)}
                onChange={({ target }) => void attempt('plugin.hook', { id, hook, off: !target.checked })}
              />{' '}
              {hook}
            </label>
          ))}
        </fieldset>
      )}
    </>
  );
}
