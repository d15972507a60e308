import { z } from 'zod';
import { action, PERSON } from './action.ts';
import { argument } from './fields.ts';
import { GuardRule } from './guard.ts';
import { PALETTE_NAMES } from './palettes.ts';
import { OwnClis } from './provider.ts';

const about = (title: string, description: string) => ({ title, description });

/** Each key's `meta()` has a title and a description for people. */
export const Settings = z.object({
  theme: z.enum(['system', 'dark', 'light']).meta(about('Theme', 'Dark, light, or as the system is set')),
  uiScale: z.number().min(0.5).max(2).meta(about('Interface scale', 'The size of panels and controls; 1 is normal')),
  fontFamily: z.string().max(200).meta(about('Terminal font', 'An installed font; empty for the built-in one')),
  fontSize: z.number().min(8).max(32).meta(about('Terminal font size', 'In pixels')),
  terminalPalette: z
    .enum(['theme', ...PALETTE_NAMES])
    .meta(about('Terminal colours', 'As the theme, or a palette of their own')),
  shell: argument.max(1000).meta(about('Shell', 'The program that new terminals run; empty for your own shell')),
  scrollDirection: z
    .enum(['normal', 'reversed'])
    .meta(about('Scroll direction', 'Which way the wheel moves the canvas')),
  terminalScrollDirection: z
    .enum(['normal', 'reversed'])
    .meta(about('Scroll direction in terminals', 'Which way the wheel moves their text')),
  restoreTerminals: z
    .boolean()
    .meta(about('Restore terminals', 'After a reboot or a quit, bring terminals back; when off, they are removed')),
  restoreAgents: z
    .enum(['continue', 'fresh', 'off'])
    .meta(
      about(
        'Restore agents',
        'After a reboot or a quit: continue each conversation, begin new ones, or leave them stopped',
      ),
    ),
  statusHooks: z
    .boolean()
    .meta(about('Status hooks', "When off, new agents' status is unknown, and they ask only in their terminal")),
  guardRules: z
    .array(GuardRule)
    .max(500)
    .meta(about('Guard rules', 'Your own, such as {"verdict": "ask", "command": "npm publish"}')),
  guardRoots: z
    .array(argument.regex(/^[/~]/, 'expected a path that begins with / or ~'))
    .max(100)
    .meta(about('Further folders', 'Where agents may write and delete, besides their project')),
  sandboxHosts: z
    .array(z.string().regex(/^(?:\*\.)?[a-z\d-]+(?:\.[a-z\d-]+)*(?::\d{1,5})?$/, 'expected a host in lower case'))
    .max(500)
    .meta(about('Sandbox hosts', 'What new sandboxes reach without asking, such as *.example.com or localhost:5432')),
  sandboxVariables: z
    .array(z.string().regex(/^\w+$/, "expected a variable's name"))
    .max(100)
    .meta(about('Sandbox variables', 'The secret variables that new sandboxes get, such as NPM_TOKEN')),
  browserPath: argument
    .max(1000)
    .meta(about('Browser', 'The Chromium, Chrome or Edge to run; empty for the first on PATH')),
  browserForAgents: z
    .boolean()
    .meta(about('Agents use the browser', 'When off, no agent can open, read or drive a tab')),
  browserScripts: z
    .boolean()
    .meta(about("Agents' scripts", 'Let agents ask to run JavaScript on a site, which can read its cookies')),
  historyOnDisk: z
    .boolean()
    .meta(about('History on disk', 'When off, new output stays in memory, up to 2 MB for each terminal')),
  keepNotes: z.boolean().meta(about('Keep notes', 'Bring sticky notes back after a reboot or a quit')),
  keepRegions: z.boolean().meta(about('Keep regions', 'Bring regions back after a reboot or a quit')),
  keyPreset: z
    .enum(['auto', 'macos', 'linux', 'windows'])
    .meta(about('Key preset', 'The shortcuts to start from; auto follows the device')),
  keyBindings: z
    .record(z.string().min(1).max(100), z.string().max(100))
    .refine((bindings) => Object.keys(bindings).length <= 500, 'expected at most 500 bindings')
    .meta(about('Key bindings', "Your own chord for each command's id; an empty one unbinds it")),
  shortcutHint: z.boolean().meta(about('Shortcut hint', 'Show a few keys in the corner of the canvas')),
  focusOnHover: z.boolean().meta(about('Focus on hover', 'Type into the card under the pointer, with no click')),
  notifications: z.boolean().meta(about('Notifications', 'Notify you when an agent needs you or finishes unseen')),
  sound: z.boolean().meta(about('Sound', 'Play a sound when an agent needs you or finishes unseen')),
  agentClis: OwnClis.meta(about('Your own agent CLIs', 'For each id: a command, its args, and whether it speaks ACP')),
  islandHotkey: z
    .string()
    .regex(
      /^(?:(?:(?:ctrl|alt|shift|super) *\+ *)+(?:[a-z\d]|f\d\d?|space))?$/i,
      'expected keys such as Ctrl+Alt+Space',
    )
    .meta(about('Island hotkey', 'Shows and hides the island from any app; empty for none')),
  narrator: z
    .string()
    .max(60)
    .meta(about('Narrator', "An endpoint with a small model, to word agents' steps; empty to word them by rule")),
  wakeBudget: z
    .int()
    .min(1)
    .max(1_000_000)
    .meta(about('Wake budget', 'How often an agent and its children may wake each other before you are asked')),
  desktopPlacement: z
    .enum(['home', 'account', 'container'])
    .meta(
      about(
        'Desktop placement',
        'Where new desktops run: as you with a home of their own, in another account, or in a container',
      ),
    ),
  desktopAccount: z
    .string()
    .regex(/^[a-z_][a-z\d_-]{0,30}$/, "expected an account's name")
    .meta(about('Desktop account', 'The Unix account that `skerry desktop setup account` makes')),
  desktopImage: z
    .string()
    .regex(/^\w[\w.:/@-]{0,300}$/, "expected an image's name")
    .meta(about('Desktop image', 'What container desktops start from')),
  desktopProfiles: z
    .record(
      z.string().min(1).max(100),
      z
        .array(argument.regex(/^(?!\/|~?\/?\.?\/?$|(?:.*\/)?\.\.(?:\/|$))/, 'expected a path within your home'))
        .max(200),
    )
    .meta(
      about('Desktop profiles', 'Your settings that may be copied into a desktop, such as {"git": [".gitconfig"]}'),
    ),
  hiddenClis: z
    .array(z.string().max(100))
    .max(100)
    .meta(about('Hidden CLIs', 'The ids of those to leave out of the dock and Home')),
  keepAwake: z.boolean().meta(about('Keep awake', 'Stop the machine from sleeping while agents work')),
});
export type Settings = z.infer<typeof Settings>;
export type SettingKey = keyof Settings;

export const DEFAULT_SETTINGS: Settings = {
  theme: 'system',
  uiScale: 1,
  fontFamily: '',
  fontSize: 13,
  terminalPalette: 'theme',
  shell: '',
  scrollDirection: 'normal',
  terminalScrollDirection: 'normal',
  restoreTerminals: true,
  restoreAgents: 'continue',
  statusHooks: true,
  guardRules: [],
  guardRoots: [],
  sandboxHosts: [],
  sandboxVariables: [],
  browserPath: '',
  browserForAgents: true,
  browserScripts: false,
  historyOnDisk: true,
  keepNotes: true,
  keepRegions: true,
  keyPreset: 'auto',
  keyBindings: {},
  shortcutHint: true,
  focusOnHover: false,
  notifications: true,
  sound: false,
  agentClis: {},
  hiddenClis: [],
  islandHotkey: 'Ctrl+Alt+Space',
  narrator: '',
  wakeBudget: 200,
  desktopPlacement: 'home',
  desktopAccount: 'skerry-desktop',
  desktopImage: 'localhost/skerry-desktop',
  desktopProfiles: {},
  keepAwake: false,
};

/** Something wrong in the file. Without a key, the whole file is unreadable. */
export const SettingsProblem = z.object({ key: z.string().optional(), message: z.string() });
export type SettingsProblem = z.infer<typeof SettingsProblem>;

const key = Settings.keyof();

export const settingsActions = {
  'settings.get': action({
    summary: 'Read the settings, and what is wrong in their file',
    effect: 'read',
    callers: PERSON,
    input: {},
    output: { path: z.string(), settings: Settings, problems: z.array(SettingsProblem) },
  }),
  'settings.describe': action({
    summary: 'Give the JSON Schema and the default of each setting, for a form',
    effect: 'read',
    callers: PERSON,
    internal: true,
    input: {},
    output: { path: z.string(), schemas: z.record(z.string(), z.unknown()), defaults: Settings },
  }),
  'settings.set': action({
    summary: 'Change one setting',
    effect: 'change',
    callers: PERSON,
    input: {
      key,
      value: z
        .union([z.string(), z.number(), z.boolean(), z.record(z.string(), z.unknown()), z.array(z.unknown())])
        .describe('The value, or its JSON as text'),
    },
    output: {},
    positional: ['key', 'value'],
  }),
  'settings.reset': action({
    summary: 'Return one setting to its default',
    effect: 'change',
    callers: PERSON,
    input: { key },
    output: {},
    positional: ['key'],
  }),
};
