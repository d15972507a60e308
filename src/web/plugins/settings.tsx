import './plugins.css';
import { useState, type SyntheticEvent } from 'react';
import { pluginName } from '../../contract/permissions.ts';
import type { Surface } from '../../contract/plugin-manifest.ts';
import { reachOf } from '../../contract/plugin-preview.ts';
import type { Plugin } from '../../contract/plugin.ts';
import { routes } from '../../contract/routes.ts';
import { visible } from '../../contract/visible.ts';
import { useSession, useShortPath, useWorkspace } from '../session/session.ts';
import { useSubmit } from '../session/use-submit.ts';
import { Problem } from '../ui/prose.tsx';
import { PluginChoices } from './choices.tsx';

function PathForm({
  label,
  placeholder,
  verb,
  onPath,
}: {
  label: string;
  placeholder: string;
  verb: string;
  onPath: (path: string) => Promise<unknown>;
}) {
  const { busy, error, submit } = useSubmit();
  const [path, setPath] = useState('');
  function onSubmit(event: SyntheticEvent) {
    event.preventDefault();
    submit(() => onPath(path).then(() => setPath('')));
  }
  return (
    <>
      <form className="plugin-install" onSubmit={onSubmit}>
        <input
          className="input mono"
          aria-label={label}
          placeholder={placeholder}
          required
          value={path}
          onChange={({ target }) => setPath(target.value)}
        />
        <button className="button" aria-disabled={busy}>
          {verb}
        </button>
      </form>
      <Problem text={error} />
    </>
  );
}

function Row({ plugin }: { plugin: Plugin }) {
  const { id, source, manifest, sha256, enabled, native, problem, mayAllow, folders } = plugin;
  const { call } = useSession();
  const short = useShortPath();
  const { busy, error, submit } = useSubmit();
  const [log, setLog] = useState<string>();
  const [isRemoving, setRemoving] = useState(false);
  const isTrusted = native !== undefined && native !== 'untrusted';

  const button = (label: string, work: () => Promise<unknown> | void, isPrimary = false) => (
    <button
      key={label}
      className={isPrimary ? 'button primary' : 'button'}
      aria-disabled={busy}
      onClick={() => submit(async () => work())}
    >
      {label}
    </button>
  );
  const show = ({ id: surface, kind, width, height }: Surface) =>
    kind === 'card'
      ? call('plugin.show', { id, surface })
      : void open(
          `${routes.surface}?${pluginName(id, surface)}`,
          '_blank',
          `noopener,popup,width=${width},height=${height}`,
        );

  return (
    <section className="plugin-row" aria-label={manifest.name}>
      <p>
        <strong>{visible(manifest.name)}</strong>{' '}
        <span className="dim">
          {visible(
            [manifest.version, enabled ? 'enabled' : 'disabled', native, short(source)].filter(Boolean).join(' · '),
          )}
        </span>
      </p>
      {manifest.description && <p className="dim">{visible(manifest.description)}</p>}
      {manifest.surfaces.length > 0 && (
        <p className="dim">
          Shows: {visible(manifest.surfaces.map(({ kind, title }) => `${title} (${kind})`).join(', '))}
        </p>
      )}
      <ul aria-label="It may">
        {reachOf({ ...manifest, hooks: [] }).map((line) => (
          <li key={line}>{visible(line)}</li>
        ))}
      </ul>
      <PluginChoices plugin={plugin} />
      {native === 'untrusted' && (
        <p className="dim">
          Trusting it lets its native code run, until any of its files changes. SHA-256: <code>{sha256}</code>
        </p>
      )}
      <Problem text={error ?? problem} />
      <div className="actions">
        {button(
          enabled ? 'Disable' : 'Enable',
          () => call(enabled ? 'plugin.disable' : 'plugin.enable', { id }),
          !enabled,
        )}
        {native &&
          button(isTrusted ? 'Stop trusting' : 'Trust its native code', () =>
            call('plugin.trust', { id, sha256, off: isTrusted }),
          )}
        {isTrusted &&
          manifest.guard.length > 0 &&
          button(mayAllow ? 'Stop it allowing' : 'Let it allow unasked', () =>
            call('plugin.trust', { id, sha256, allow: !mayAllow }),
          )}
        {native === 'failed' && button('Try again', () => call('plugin.enable', { id }))}
        {enabled &&
          manifest.surfaces
            .filter(({ kind }) => kind === 'card' || kind === 'window')
            .map((surface) => button(`Open ${surface.title}`, () => show(surface)))}
        {manifest.service &&
          button('Log', async () => setLog((await call('plugin.log', { id })).text || 'It is empty.'))}
        {button('Update', () => call('plugin.update', { id }))}
        {isRemoving && button('Delete it and its data', () => call('plugin.remove', { id }))}
        {button(isRemoving ? 'Keep' : 'Remove', () => setRemoving(!isRemoving))}
        {folders.map((folder) =>
          button(`Take back ${short(folder)}`, () => call('plugin.grant', { id, folder, off: true })),
        )}
      </div>
      {manifest.permissions.includes('media') && (
        <PathForm
          label="Folder of media"
          placeholder="~/Music"
          verb="Grant"
          onPath={(folder) => call('plugin.grant', { id, folder })}
        />
      )}
      {log && <pre className="request-text">{visible(log)}</pre>}
    </section>
  );
}

export function PluginSettings() {
  const { call } = useSession();
  const plugins = useWorkspace((workspace) => workspace.plugins);
  return (
    <section className="plugin-settings" aria-label="Plugins">
      <h3>Plugins</h3>
      <PathForm
        label="Folder or git URL"
        placeholder="A folder or a git URL"
        verb="Install"
        onPath={(source) => call('plugin.install', { source })}
      />
      <p className="dim">Installing shows what a plugin asks for. Nothing of it runs until you enable it.</p>
      {plugins.map((plugin) => (
        <Row key={plugin.id} plugin={plugin} />
      ))}
    </section>
  );
}
