/** What a kind of environment gives Skerry. All that is particular to worktrees, or to one remote tool, stays behind this. */
import type { Reach } from '../../contract/environment-link.ts';
import type { Environment, Keep } from '../../contract/environment.ts';
import type { Env } from '../../platform/environment.ts';

/** `cwd` is as the launch gave it if the kind is `remote`, and else a real folder here. `note` adds a line to the card, also later. */
export type Occasion = { id: string; title: string; cwd: string; env: Env; note: (text: string) => void };

/**
 * How a start differs from a local one. Either the CLI runs here, with more variables and perhaps by way of `prefix`;
 * or it runs wherever `reach` leads. With `waiting`, the card says that until the environment takes it back.
 */
export type Wrapping = { env?: Env; prefix?: string[]; reach?: Reach; waiting?: string };

export type Description = Omit<Environment, 'id' | 'kind' | 'remote' | 'listening' | 'waiting' | 'notes'>;

/** A `Ref` is stored as JSON, and holds no secret. Whatever throws keeps the agent from starting: none falls back on this machine. */
export type Kind<Choice, Ref> = {
  remote?: true;
  /** For a kind that is remote only for some choices: the one that stands in for it. */
  variantFor?(of: Choice | Ref): Kind<Choice, Ref>;
  /** Once, before the first start. If it throws, it has left nothing behind. */
  prepare(choice: Choice, occasion: Occasion): Promise<{ ref: Ref; cwd: string }>;
  /** Before each later start. Throws if the place has gone, and returns its ref if that has changed. */
  resume?(ref: Ref): Promise<Ref | void> | void;
  /** Before every start. */
  wrap(ref: Ref): Promise<Wrapping> | Wrapping;
  /** Names what would be lost with it. */
  unsaved?(ref: Ref): Promise<string[]> | string[];
  /** Harmless if the place has gone. Without it, there is nothing to keep. */
  release?(ref: Ref, keep: Exclude<Keep, 'all'>): Promise<void>;
  describe(ref: Ref): Description;
};
