/** A plugin's separate window: /surface/?plugin:ID/SURFACE. */
import '../ui/styles.ts';
import { PluginFrame, useSurface } from '../plugins/frame.tsx';
import { Gate } from '../session/gate.tsx';
import { mount } from '../ui/mount.ts';
import { Splash } from '../ui/splash.tsx';

const name = decodeURIComponent(location.search.slice(1));

function Window() {
  const found = useSurface(name);
  if (!found) return <Splash title="This plugin is not enabled">Enable it in the canvas's settings.</Splash>;
  return (
    <main className="plugin-window">
      <title>{found.surface.title}</title>
      <PluginFrame name={name} fills />
    </main>
  );
}

mount(
  <Gate>
    <Window />
  </Gate>,
);
