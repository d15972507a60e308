/** What each of a plugin's permissions opens. An action or an event that none names is closed to plugins. */

type Grant = { says: string; actions?: string[]; events?: string[]; needsService?: true };

export const PERMISSIONS = {
  storage: { says: 'Keep a little data of its own', actions: ['store.get', 'store.set'] },
  secrets: { says: "Keep secrets of its own in the system's keyring", actions: ['secret.get', 'secret.set'] },
  network: { says: 'Reach the hosts that it lists' },
  files: { says: 'Read or write the folders that it lists', needsService: true },
  limits: { says: "See your providers' usage limits", actions: ['provider.limits'], events: ['limits.changed'] },
  'agents:read': {
    says: "See agents' titles, folders, status and token use",
    actions: ['agent.list', 'agent.wait', 'provider.list'],
    events: ['agent.changed', 'agent.finished', 'agent.removed'],
  },
  'agents:transcripts': {
    says: "Read agents' conversations, with secrets masked",
    actions: ['agent.result', 'agent.transcript'],
  },
  'agents:control': {
    says: 'Launch agents with your approval, and message and end those',
    actions: ['agent.launch', 'agent.send', 'agent.interrupt', 'agent.rename', 'agent.close', 'agent.remove'],
  },
  'terminals:read': {
    says: "Read all terminals' screens and history, agents' too, with secrets masked",
    actions: ['terminal.list', 'terminal.read'],
    events: ['terminal.changed', 'terminal.removed'],
  },
  chat: { says: "Write lines in the lead's chat", actions: ['chat.say'] },
  cards: { says: "Add badges and menu entries to agents' and terminals' cards", actions: ['badge.set'] },
  media: { says: 'List and play the audio in folders that you grant', actions: ['media.list'] },
  'playlists:read': { says: 'Read the playlists in those folders', actions: ['playlist.list'] },
  'playlists:write': { says: 'Write playlists into those folders', actions: ['playlist.write'] },
  program: {
    says: 'Start and stop the one program that it names, as you',
    actions: ['program.start', 'program.stop', 'program.status'],
  },
  launch: { says: "Add variables, arguments and files to agents' launches, or refuse them", needsService: true },
  environment: { says: 'Choose where, and through which program, an agent runs as you', needsService: true },
  guard: { says: "See agents' commands and edits, and refuse them or have you asked", needsService: true },
  hooks: { says: "Be told of each step in agents' lives", needsService: true },
  tools: { says: 'Give agents tools', needsService: true },
} satisfies Record<string, Grant>;

export type Permission = keyof typeof PERMISSIONS;

export const grantOf = (permission: Permission): Grant => PERMISSIONS[permission];

/** Waiting shows only the events that are granted, and the others reach only the plugin itself. */
const ALWAYS = ['event.wait', 'service.request', 'module.list'];

export const permissionFor = (action: string) =>
  (Object.keys(PERMISSIONS) as Permission[]).find((permission) => grantOf(permission).actions?.includes(action));

export const grantsAction = (permissions: Permission[], action: string) =>
  ALWAYS.includes(action) || permissions.some((permission) => grantOf(permission).actions?.includes(action));

export const grantsEvent = (permissions: Permission[], type: string) =>
  permissions.some((permission) => grantOf(permission).events?.includes(type));

/** A plugin as a caller and an owner; with a surface, that surface's widget or card. */
export const pluginName = (id: string, surface?: string) => `plugin:${id}${surface === undefined ? '' : `/${surface}`}`;

export function parsePluginName(name: string) {
  const [, id, surface] = /^plugin:([^/]+)(?:\/(.+))?$/.exec(name) ?? [];
  return { id, surface };
}
