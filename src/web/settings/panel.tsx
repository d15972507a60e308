import './settings.css';
import { Dialog } from '@base-ui/react/dialog';
import { Tabs } from '@base-ui/react/tabs';
import { Bot, Info, Keyboard, Puzzle, SlidersHorizontal, Smartphone, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { Output } from '../../contract/registry.ts';
import type { SettingKey } from '../../contract/settings.ts';
import { PluginSettings } from '../plugins/settings.tsx';
import { useSession, useShortPath, useWorkspace } from '../session/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { Problem } from '../ui/prose.tsx';
import { About } from './about.tsx';
import { Clis } from './clis.tsx';
import { Devices } from './devices.tsx';
import { Endpoints } from './endpoints.tsx';
import { Field, type Schema } from './field.tsx';
import { Keys } from './keys.tsx';
import { NotificationPermission } from './permission.tsx';
import { ProfileFinder } from './profile-finder.tsx';

const PAGES = { General: SlidersHorizontal, Agents: Bot, Keyboard, Plugins: Puzzle, Devices: Smartphone, About: Info };

const KEYBOARD: SettingKey[] = [
  'keyPreset',
  'islandHotkey',
  'shortcutHint',
  'focusOnHover',
  'scrollDirection',
  'terminalScrollDirection',
];

/** A key that no section names is listed under the last. */
const SECTIONS: Record<string, SettingKey[]> = {
  Appearance: ['theme', 'uiScale', 'terminalPalette', 'fontFamily', 'fontSize'],
  Attention: ['notifications', 'sound', 'keepAwake'],
  Desktops: ['desktopPlacement', 'desktopAccount', 'desktopImage', 'desktopProfiles'],
  Browser: ['browserForAgents', 'browserScripts', 'browserPath'],
  Canvas: ['keepNotes', 'keepRegions'],
};
const LAST_SECTION = 'Terminals and agents';

type Props = { page: keyof typeof PAGES; onClose: () => void };

export function SettingsPanel({ page, onClose }: Props) {
  const { attempt } = useSession();
  const short = useShortPath();
  const problems = useWorkspace(({ settingsProblems }) => settingsProblems);
  const [form, setForm] = useState<Output<'settings.describe'>>();
  useEffect(() => void attempt('settings.describe', {}).then(setForm), [attempt]);

  const placed = new Set([...KEYBOARD, 'keyBindings', 'hiddenClis', ...Object.values(SECTIONS).flat()]);
  const rest = Object.keys(form?.schemas ?? {}).filter((key) => !placed.has(key)) as SettingKey[];
  const fields = (keys: SettingKey[]) =>
    form &&
    keys.map((key) => (
      <Field key={key} name={key} schema={form.schemas[key] as Schema} standard={form.defaults[key]} />
    ));

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="scrim" />
        <Dialog.Popup className="dialog panel settings">
          <Tabs.Root defaultValue={page} orientation="vertical">
            <Dialog.Title>Settings</Dialog.Title>
            <Tabs.List activateOnFocus>
              {Object.entries(PAGES).map(([name, Icon]) => (
                <Tabs.Tab key={name} value={name} className="option">
                  <Icon size={15} /> {name}
                </Tabs.Tab>
              ))}
            </Tabs.List>
            <Tabs.Panel value="General">
              {problems.length > 0 && (
                <div className="settings-problems">
                  <strong>The settings file needs mending</strong>
                  {problems.map(({ message }) => (
                    <Problem key={message} text={message} />
                  ))}
                </div>
              )}
              {Object.entries({ ...SECTIONS, [LAST_SECTION]: rest }).map(([title, keys]) => (
                <section key={title} aria-label={title}>
                  <h3>{title}</h3>
                  {fields(keys)}
                  {keys.includes('notifications') && <NotificationPermission />}
                  {keys.includes('desktopProfiles') && <ProfileFinder />}
                </section>
              ))}
              {form && (
                <p className="dim">
                  These are kept in <code>{short(form.path)}</code>, which you may also edit.
                </p>
              )}
            </Tabs.Panel>
            <Tabs.Panel value="Agents">
              <Clis />
              <Endpoints />
            </Tabs.Panel>
            <Tabs.Panel value="Keyboard">
              <section>
                <h3>Keyboard and wheel</h3>
                {fields(KEYBOARD)}
              </section>
              <Keys />
            </Tabs.Panel>
            <Tabs.Panel value="Plugins">
              <PluginSettings />
            </Tabs.Panel>
            <Tabs.Panel value="Devices">
              <Devices />
            </Tabs.Panel>
            <Tabs.Panel value="About">
              <About />
            </Tabs.Panel>
          </Tabs.Root>
          <Dialog.Close render={<IconButton icon={X} label="Close" />} />
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
