/**
 * The `skerry` global of a plugin's pages and of its service, and what a service exports.
 * A page loads it with <script src="/plugin/sdk.js"></script>.
 */

type SkerryAgent = {
  id: string;
  provider: string;
  title: string;
  status: 'starting' | 'idle' | 'working' | 'needs-you' | 'limited' | 'done' | 'failed' | 'unknown';
  detail?: string;
  running: boolean;
  cwd: string;
  usage?: { tokens?: number; costUsd?: number; contextPercent?: number };
};

type SkerryTrack = { id: string; name: string; album: string; url: string };
type SkerryTerminal = { id: string; title: string; status: 'running' | 'exited'; agentId?: string };

/** Each action's input and reply, after the permission that it needs. */
interface SkerryActions {
  /** storage. With no value, the key is deleted. */
  'store.set'(input: { key: string; value?: unknown }): object;
  'store.get'(input: { key: string }): { value?: unknown };
  /** secrets */
  'secret.set'(input: { key: string; value?: string }): object;
  'secret.get'(input: { key: string }): { value?: string };
  /** limits */
  'provider.limits'(): { limits: { provider: string; windows: { minutes: number; usedPercent: number }[] }[] };
  /** agents:read */
  'provider.list'(): { providers: { id: string; name: string; path?: string }[] };
  'agent.list'(): { agents: SkerryAgent[] };
  'agent.wait'(input: { id: string; timeoutMs?: number }): { status: SkerryAgent['status']; timedOut: boolean };
  /** agents:transcripts */
  'agent.result'(input: { id: string }): { text: string };
  'agent.transcript'(input: { id: string; limit?: number }): { entries: { type: string; text: string }[] };
  /** agents:control. All but the first are for the agents that this plugin launched. */
  'agent.launch'(input: { provider: string; cwd: string; prompt?: string; title?: string }): { id: string };
  'agent.send'(input: { id: string; text: string }): { delivery: 'delivered' | 'queued' };
  'agent.rename'(input: { id: string; title: string }): object;
  'agent.interrupt'(input: { id: string }): object;
  'agent.close'(input: { id: string }): object;
  'agent.remove'(input: { id: string }): object;
  /** chat */
  'chat.say'(input: { text: string }): object;
  /** terminals:read. Without `lines`, the screen. */
  'terminal.list'(): { terminals: SkerryTerminal[] };
  'terminal.read'(input: { id: string; lines?: number }): { text: string };
  /** cards. With no text, the badge is cleared. */
  'badge.set'(input: { id: string; text?: string }): object;
  /** media. A track's `url` is for an audio element, and can be sought in. */
  'media.list'(): { libraries: { id: string; name: string; tracks: SkerryTrack[]; more: boolean }[] };
  /** playlists:read and playlists:write. Their tracks are ids from `media.list`. */
  'playlist.list'(input: { library: string }): { playlists: { name: string; tracks: string[] }[] };
  'playlist.write'(input: { library: string; name: string; tracks: string[] }): object;
  /** program */
  'program.start'(): object;
  'program.stop'(): object;
  'program.status'(): { running: boolean; exitCode?: number };
  /** None. The ids of this plugin's modules that are on. A change loads its pages and its service again. */
  'module.list'(): { modules: string[] };
  /** None. It calls the `request` that this plugin's own service exports. */
  'service.request'(input: { input?: unknown }): { output?: unknown };
}

interface SkerryEvents {
  /** agents:read */
  'agent.changed': { agent: SkerryAgent };
  'agent.finished': { id: string };
  'agent.removed': { id: string };
  /** terminals:read */
  'terminal.changed': { terminal: SkerryTerminal };
  'terminal.removed': { id: string };
  /** limits */
  'limits.changed': { provider: string };
}

declare const skerry: {
  /** A refusal rejects with an error that has a `code`, such as FORBIDDEN. */
  call<Name extends keyof SkerryActions>(
    action: Name,
    ...input: Parameters<SkerryActions[Name]>
  ): Promise<ReturnType<SkerryActions[Name]>>;
  /** Returns the function that stops listening. */
  on<Type extends keyof SkerryEvents>(type: Type, listener: (event: SkerryEvents[Type]) => void): () => void;
};

type SkerryAnswer<Value> = Value | undefined | Promise<Value | undefined>;
type SkerryFields = Record<string, string>;

/** What a service may export. Each but `request` is also declared in the manifest. */
interface SkerryService<Ref = unknown> {
  /** `{file:NAME}` in a variable or an argument becomes the path of that one of `files`. `secretEnv` names its secrets. */
  launch?(given: {
    agent: Pick<SkerryAgent, 'id' | 'provider' | 'cwd' | 'title'>;
    fields: SkerryFields;
  }): SkerryAnswer<{
    refuse?: string;
    env?: SkerryFields;
    secretEnv?: SkerryFields;
    args?: string[];
    files?: SkerryFields;
  }>;
  environment?: {
    prepare(given: {
      id: string;
      title: string;
      cwd: string;
      fields: SkerryFields;
    }): SkerryAnswer<{ ref?: Ref; cwd?: string; label?: string }>;
    /**
     * Before every start. `prefix` is a program and its arguments, which the CLI's command then follows.
     * A `remote` one gives `exec` instead: what to put before a command so that it runs there, with its input and output
     * piped. `viaShell` says that a shell there reads the command, as with ssh. `variables` are taken along, by name.
     */
    wrap?(
      ref: Ref,
    ): SkerryAnswer<
      { env?: SkerryFields; prefix?: string[] } | { exec: string[]; viaShell?: boolean; variables?: string[] }
    >;
    /** After each `resume`, for the card's label; and before a removal, which needs a choice unless `unsaved` is empty. */
    describe?(ref: Ref): SkerryAnswer<{ label?: string; unsaved?: string[] }>;
    /** Before each later start. Throw if the place has gone. */
    resume?(ref: Ref): unknown;
    release?(ref: Ref): unknown;
  };
  /** Nothing means no opinion. */
  decide?(given: {
    agent: { id: string; name: string; profile: string; cwd: string };
    deeds: ({ type: 'command'; command: string; cwd: string } | { type: 'read' | 'write' | 'delete'; path: string })[];
  }): SkerryAnswer<{ verdict: 'deny' | 'ask' | 'allow'; reason?: string }>;
  hook?(given: {
    event: string;
    agent: Pick<SkerryAgent, 'id' | 'provider' | 'cwd' | 'title'>;
    detail?: string;
  }): unknown;
  /** The input has been checked against the tool's schema. */
  tools?: Record<string, (input: never, agent: { id: string; name: string; cwd?: string }) => unknown>;
  /** The text is shown as a toast. */
  cardActions?: Record<string, (card: { id: string; kind: 'agent' | 'terminal' }) => SkerryAnswer<string>>;
  request?(input: unknown): unknown;
}
