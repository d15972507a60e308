/** A plugin's page, in a frame with an opaque origin. Its calls are passed on in the plugin's name, and never the person's. */
import './plugins.css';
import { useEffect, useRef } from 'react';
import { failureOf } from '../../contract/errors.ts';
import type { FromFrame, ToFrame } from '../../contract/frame-messages.ts';
import { MAX_PLUGIN_CALLS_AT_ONCE, MAX_PLUGIN_MESSAGE_CHARS } from '../../contract/limits.ts';
import { parsePluginName, pluginName } from '../../contract/permissions.ts';
import type { Surface } from '../../contract/plugin-manifest.ts';
import { byId, useSession, useWorkspace } from '../session/session.ts';
import { onThemeChange } from '../ui/appearance.ts';

const TOKENS = ['card', 'raised', 'line', 'text', 'dim', 'accent', 'needs-you', 'working', 'failed'];

/** `name` is from `pluginName`. */
export function useSurface(name: string) {
  const { id = '', surface: surfaceId } = parsePluginName(name);
  const plugin = useWorkspace(({ plugins }) => byId(plugins, id));
  const surface = plugin?.enabled ? plugin.manifest.surfaces.find((each) => each.id === surfaceId) : undefined;
  return plugin && surface && { plugin, surface };
}

/** Those of one kind, from every plugin that is enabled. */
export function useSurfaces(kind: Surface['kind']) {
  return useWorkspace(({ plugins }) => plugins.filter(({ enabled }) => enabled)).flatMap(({ id, manifest }) =>
    manifest.surfaces
      .filter((surface) => surface.kind === kind)
      .map((surface) => ({ name: pluginName(id, surface.id), title: surface.title })),
  );
}

/** Without `fills`, it is as high as its manifest says. */
export function PluginFrame({ name, fills = false }: { name: string; fills?: boolean }) {
  const { call } = useSession();
  const { plugin, surface } = useSurface(name) ?? {};
  const frame = useRef<HTMLIFrameElement>(null);
  const id = plugin?.id;
  // A new grant of media is a new start for the page.
  const version = `${plugin?.base} ${plugin?.folders.join()} ${plugin?.native === 'untrusted'}`;

  useEffect(() => {
    const element = frame.current;
    if (!element || !id) return undefined;
    const left = new AbortController();
    const { signal } = left;
    const post = (message: ToFrame) => element.contentWindow?.postMessage(message, '*');
    let open = 0;

    function sendTheme() {
      const style = getComputedStyle(element ?? document.body);
      post({
        type: 'theme',
        name: style.colorScheme,
        tokens: Object.fromEntries(TOKENS.map((token) => [token, style.getPropertyValue(`--${token}`)])),
      });
    }

    /** A page that sends too much is refused here, since it would otherwise break the person's own connection. */
    async function relay({ seq, action, input }: Extract<FromFrame, { type: 'call' }>, pluginId: string) {
      open++;
      try {
        if (open > MAX_PLUGIN_CALLS_AT_ONCE || JSON.stringify([action, input]).length > MAX_PLUGIN_MESSAGE_CHARS)
          post({
            type: 'reply',
            seq,
            failure: { code: 'TOO_LARGE', message: 'That call is too large, or too many are under way.' },
          });
        else post({ type: 'reply', seq, ...(await call('plugin.relay', { id: pluginId, action, input }, signal)) });
      } catch (error) {
        post({ type: 'reply', seq, failure: failureOf(error) });
      } finally {
        open--;
      }
    }

    function hear({ source, data }: MessageEvent<FromFrame | null>) {
      if (source !== element?.contentWindow) return;
      if (data?.type === 'ready') sendTheme();
      if (data?.type === 'call' && id) void relay(data, id);
    }
    addEventListener('message', hear, { signal });
    onThemeChange(sendTheme, signal);
    return () => left.abort();
  }, [call, id, version]);

  return (
    plugin &&
    surface && (
      <iframe
        key={version}
        ref={frame}
        className="plugin-frame"
        title={surface.title}
        src={plugin.base + surface.entry}
        sandbox="allow-scripts allow-forms"
        allow="autoplay"
        style={fills ? { flex: 1 } : { height: surface.height }}
      />
    )
  );
}
