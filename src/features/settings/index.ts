/** Settings: one file in the home, which people may edit, and which is only ever changed one key at a time. */
import { existsSync, realpathSync, watchFile } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Caller } from '../../contract/caller.ts';
import { messageOf, SkerryError } from '../../contract/errors.ts';
import { DEFAULT_SETTINGS, Settings, type SettingKey, type SettingsProblem } from '../../contract/settings.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { readIfPresent, replaceFile } from '../../platform/home.ts';
import { faultOf, readSettings, withSetting } from './file.ts';

/** Polling follows a link into someone's dotfiles, and an editor that replaces the file, as watching does not. */
const POLL_MS = 500;

type State = { settings: Settings; problems: SettingsProblem[] };

export function startSettings({ db, events, home, log }: Kernel) {
  const path = join(home.root, 'settings.json');
  const text = () => new TextDecoder().decode(readIfPresent(path) ?? Buffer.from('{}\n'));
  const stored = db.get<{ state: string }>('SELECT state FROM lastSettings')?.state;
  let state: State = stored ? (JSON.parse(stored) as State) : { settings: DEFAULT_SETTINGS, problems: [] };

  /** While the file is unreadable the last values hold, so a slip of the editor cannot turn history back on. */
  function read(): State {
    try {
      return readSettings(text());
    } catch (error) {
      const message = `${path} cannot be read: ${messageOf(error)}. The last settings apply until you mend it.`;
      return { settings: { ...DEFAULT_SETTINGS, ...state.settings }, problems: [{ message }] };
    }
  }

  function refresh(by?: Caller) {
    const next = read();
    if (JSON.stringify(next) === JSON.stringify(state)) return state;
    events.record({ type: 'settings.changed', settings: next.settings, settingsProblems: next.problems }, by, () =>
      db.put('lastSettings', { id: 1, state: JSON.stringify(next) }),
    );
    return (state = next);
  }

  function change(key: SettingKey, value: unknown, by: Caller) {
    const unreadable = refresh().problems.find((problem) => problem.key === undefined);
    if (unreadable) throw new SkerryError('STALE', `Nothing was changed. ${unreadable.message}`);
    replaceFile(existsSync(path) ? realpathSync(path) : path, withSetting(text(), key, value));
    refresh(by);
  }

  const handlers: Handlers<'settings'> = {
    'settings.get': () => ({ path, ...refresh() }),
    'settings.describe': () => ({
      path,
      schemas: Settings.toJSONSchema().properties ?? {},
      defaults: DEFAULT_SETTINGS,
    }),
    'settings.set'({ key, value: given }, { caller }) {
      // A command line has only text, so `14` and `true` arrive as their JSON.
      const errors: never[] = [];
      const isJson = typeof given === 'string' && typeof DEFAULT_SETTINGS[key] !== 'string';
      const parsed: unknown = isJson ? parse(given, errors) : given;
      const value = errors.length > 0 ? given : parsed;
      const fault = faultOf(key, value);
      if (fault) throw new SkerryError('BAD_REQUEST', fault);
      change(key, value, caller);
    },
    'settings.reset': ({ key }, { caller }) => change(key, undefined, caller),
  };

  refresh();
  watchFile(path, { interval: POLL_MS }, () => {
    try {
      refresh();
    } catch (error) {
      log.error('The edited settings could not be applied', error);
    }
  });

  /** Each change is also a `settings.changed` event. */
  return { handlers, current: () => state.settings, problems: () => state.problems };
}

export type SettingsFeature = ReturnType<typeof startSettings>;
