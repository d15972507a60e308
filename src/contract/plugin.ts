import { z } from 'zod';
import { action, ANYONE, PERSON } from './action.ts';
import { argument, folder, id, title } from './fields.ts';
import { MAX_PLAYLIST_TRACKS, MAX_PLUGIN_SECRET_CHARS } from './limits.ts';
import { HookEvent, Manifest } from './plugin-manifest.ts';

export const Plugin = z.object({
  id: z.string(),
  source: z.string(),
  manifest: Manifest.describe('With what its `modules` add'),
  modules: z.array(z.string()).describe('Those that are on'),
  mutedHooks: z.array(HookEvent).describe('Those that it is not told of'),
  sha256: z.string().describe('Of all its files'),
  enabled: z.boolean(),
  native: z
    .enum(['untrusted', 'stopped', 'starting', 'running', 'restarting', 'failed'])
    .optional()
    .describe('Of its service or program, if it has one'),
  problem: z.string().optional(),
  mayAllow: z.boolean().describe("Its guard's `allow` counts"),
  folders: z.array(z.string()).describe('Granted for media'),
  badges: z.record(z.string(), z.string()).describe("By their card's id"),
  base: z.string().describe('Where its pages are served'),
});
export type Plugin = z.infer<typeof Plugin>;

/** For each plugin, the values of its form. */
export const PluginChoices = z.record(id, z.record(id, z.string().max(1000)));
export type PluginChoices = z.infer<typeof PluginChoices>;

const preview = {
  id: z.string(),
  permissions: z.array(z.string()),
  sha256: z.string(),
  view: z.string().describe('All that it asks for'),
};
const anything = z.unknown().optional();

const managing = {
  effect: 'change',
  callers: PERSON,
  input: { id },
  output: {},
  positional: ['id' as const],
} satisfies Omit<Parameters<typeof action>[0], 'summary'>;

export const pluginActions = {
  'plugin.install': action({
    summary: 'Copy a plugin in, and show what it asks for; nothing of it runs until plugin.enable',
    effect: 'change',
    callers: PERSON,
    input: { source: argument.trim().min(1).meta({ fill: 'path', description: 'A folder or a git URL' }) },
    output: preview,
    positional: ['source'],
  }),
  'plugin.list': action({
    summary: 'List the plugins',
    effect: 'read',
    callers: PERSON,
    input: {},
    output: { plugins: z.array(Plugin) },
  }),
  'plugin.enable': action({
    ...managing,
    summary: 'Grant a plugin its permissions, and show its surfaces',
    output: { note: z.string().optional() },
  }),
  'plugin.disable': action({ ...managing, summary: 'Stop a plugin; its data stays' }),
  'plugin.trust': action({
    ...managing,
    summary: "Consent to a plugin's native code, as its files are now",
    input: {
      id,
      sha256: z.string().optional().describe('Refuse unless its files have this hash'),
      allow: z.boolean().optional().describe('Also let its guard allow what you would be asked about'),
      off: z.boolean().optional().describe('Take the consent back'),
    },
  }),
  'plugin.hook': action({
    ...managing,
    summary: "Say whether a plugin's service is told of one of its hooks; at first it is told of all",
    input: { id, hook: HookEvent, off: z.boolean().optional().describe('Keep it from the service') },
    positional: ['id', 'hook'],
  }),
  'plugin.module': action({
    ...managing,
    summary:
      "Turn on one of a plugin's optional modules, and grant what it asks for. Native code must then be trusted again",
    input: { id, module: id, off: z.boolean().optional().describe('Turn it off') },
    output: preview,
    positional: ['id', 'module'],
  }),
  'plugin.update': action({
    ...managing,
    summary: 'Fetch a plugin again. Any change takes the consent to native code back, and a wider reach disables it',
    output: preview,
  }),
  'plugin.remove': action({ ...managing, summary: 'Delete a plugin, with its data, secrets and grants' }),
  'plugin.grant': action({
    ...managing,
    summary: 'Grant a plugin a folder of media',
    input: { id, folder, off: z.boolean().optional().describe('Take it back') },
    positional: ['id', 'folder'],
  }),
  'plugin.show': action({
    ...managing,
    summary: "Put one of a plugin's cards on the canvas",
    input: { id, surface: id, off: z.boolean().optional().describe('Take it off') },
    positional: ['id', 'surface'],
  }),
  'plugin.log': action({
    ...managing,
    effect: 'read',
    summary: "Read the end of a plugin's log",
    output: { text: z.string() },
  }),
  'plugin.invoke': action({
    ...managing,
    summary: "Run one of a plugin's card actions",
    input: { id, action: id, cardId: id },
    output: { text: z.string().optional() },
    positional: ['id', 'action', 'cardId'],
  }),
  'plugin.relay': action({
    ...managing,
    summary: "Make a call in a plugin's name, for one of its frames",
    effect: 'read',
    internal: true,
    input: { id, action: id, input: anything },
    output: { output: anything },
  }),
  'plugin.tools': action({
    summary: 'List the tools that plugins give the caller',
    effect: 'read',
    callers: ANYONE,
    input: {},
    output: {
      tools: z.array(
        z.object({
          name: z.string(),
          description: z.string(),
          inputSchema: z.looseObject({ type: z.literal('object') }),
        }),
      ),
    },
  }),
  'plugin.call': action({
    summary: "Call a plugin's tool",
    effect: 'change',
    callers: ANYONE,
    input: { name: id, args: z.record(z.string(), z.unknown()).default({}) },
    output: { view: z.string() },
    positional: ['name'],
  }),
  'widget.propose': action({
    summary: 'Offer the person a widget of your own making; it is pinned if they accept',
    effect: 'change',
    callers: ANYONE,
    input: {
      title: title.max(60),
      html: z
        .string()
        .min(1)
        .max(100_000)
        .describe(
          'A page with inline style and script, and no network. It has skerry.call(action, input) and skerry.on(event, listener)',
        ),
      kind: z.enum(['home', 'island', 'card']).default('home'),
      height: z.int().min(48).max(2000).default(160),
      permissions: z
        .array(z.enum(['storage', 'limits', 'agents:read']))
        .default([])
        .describe('For store.get and store.set; provider.limits; agent.list'),
    },
    output: { id: z.string() },
  }),
};

const key = z.string().min(1).max(100);
const own = { callers: ['plugin'], internal: true, input: {}, output: {} } as const;
const playlist = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N} _'&-]{0,59}$/u, 'must be up to 60 letters, digits and spaces');

/** What only plugins call. types/plugin.d.ts describes these for their authors. */
export const sdkActions = {
  'store.get': action({
    ...own,
    effect: 'read',
    summary: 'Read a stored value',
    input: { key },
    output: { value: anything },
  }),
  'store.set': action({
    ...own,
    effect: 'report',
    summary: 'Store a value, or with none delete it',
    input: { key, value: anything },
  }),
  'secret.get': action({
    ...own,
    effect: 'read',
    summary: 'Read a secret',
    input: { key },
    output: { value: z.string().optional() },
  }),
  'secret.set': action({
    ...own,
    effect: 'report',
    summary: 'Store a secret, or with no value delete it',
    input: { key, value: z.string().min(1).max(MAX_PLUGIN_SECRET_CHARS).optional() },
  }),
  'badge.set': action({
    ...own,
    effect: 'report',
    summary: 'Badge a card, or with no text clear it',
    input: { id, text: z.string().min(1).max(24).optional() },
  }),
  'service.request': action({
    ...own,
    effect: 'read',
    summary: "Call the plugin's own service",
    input: { input: anything },
    output: { output: anything },
  }),
  'module.list': action({
    ...own,
    effect: 'read',
    summary: 'List its modules that are on',
    output: { modules: z.array(z.string()) },
  }),
  'program.start': action({ ...own, effect: 'change', summary: 'Start its program, unless that runs' }),
  'program.stop': action({ ...own, effect: 'change', summary: 'End its program' }),
  'program.status': action({
    ...own,
    effect: 'read',
    summary: 'Say whether its program runs',
    output: { running: z.boolean(), exitCode: z.int().optional() },
  }),
  'media.list': action({
    ...own,
    effect: 'read',
    summary: 'List the audio in each granted folder',
    output: {
      libraries: z.array(
        z.object({
          id: z.string(),
          name: z.string(),
          tracks: z.array(z.object({ id: z.string(), name: z.string(), album: z.string(), url: z.string() })),
          more: z.boolean(),
        }),
      ),
    },
  }),
  'playlist.list': action({
    ...own,
    effect: 'read',
    summary: "Read a library's playlists",
    input: { library: id },
    output: { playlists: z.array(z.object({ name: z.string(), tracks: z.array(z.string()) })) },
  }),
  'playlist.write': action({
    ...own,
    effect: 'change',
    summary: 'Write a playlist',
    input: { library: id, name: playlist, tracks: z.array(id).max(MAX_PLAYLIST_TRACKS) },
  }),
};
