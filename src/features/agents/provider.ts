/** What an agent CLI's adapter gives Skerry, and what it gets. All that is particular to one CLI stays behind this. */
import type { Profile } from '../../contract/caller.ts';
import type { Subject } from '../../contract/inbox.ts';
import type { Env } from '../../platform/environment.ts';
import type { Signal } from './activity.ts';

/** An adapter's own stored notes, such as a conversation's id. They hold no secret. */
export type Memo = Record<string, string | undefined>;

export type Launch = {
  cwd: string;
  profile: Profile;
  prompt?: string;
  model?: string;
  /** The person's own arguments for the CLI. */
  args: string[];
  /** The environment it will get, to which Skerry adds SKERRY_URL and SKERRY_TOKEN. */
  env: Env;
  /** Skerry's own URL. */
  url: string;
  /** Writes a file that lasts as long as this run, and returns its path. Nothing is written anywhere else. */
  writeFile(name: string, content: string): string;
};

export type Plan = { args: string[]; env?: Env; memo?: Memo };

/** One running agent, as its driver sees it. */
export type Host = {
  cwd: string;
  profile(): Profile;
  /** The person has allowed another profile from within the CLI. */
  setProfile(profile: Profile): void;
  memo(): Memo;
  remember(memo: Memo): void;
  report(signal: Signal): void;
  /** Puts a request in the inbox, and resolves to the answers. Aborting withdraws it. `key` finds it again after a restart. */
  ask(request: { subject: Subject; key?: string }, signal: AbortSignal): Promise<string[]>;
  type(keys: string): Promise<void>;
};

/** Turns one running CLI's signals into Skerry's, and carries out what Skerry wants of it. */
export type Driver = {
  /** Takes a hook's payload, and resolves to the reply in the CLI's own form. */
  receive(payload: unknown, hook: { key?: string; signal: AbortSignal }): Promise<unknown>;
  isAtDialog(): boolean;
  /** The last word, just before a delivery, on whether the CLI is at its prompt. */
  isAtPrompt(): boolean;
  /** `leftover` says that the input box may hold text which is nobody's draft. A `prompted` signal confirms the delivery. */
  deliver(text: string, leftover: boolean): Promise<void>;
  interrupt(): Promise<void>;
  /** Whether it is now running a `skerry` command that the person approved. */
  isApprovedRun(): boolean;
  close(): void;
};

export type Provider = {
  id: string;
  name: string;
  /** The program's name. */
  command: string;
  /** A command that installs it. */
  install: string;
  /** Throws if the launch asks for something that would break the profile or the signals. */
  plan(launch: Launch): Plan;
  /** Called at the launch, and again by every later daemon while the CLI runs. */
  drive(host: Host): Driver;
};
