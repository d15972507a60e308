/** What a feature gives the pipeline. */
import type { Caller } from '../contract/caller.ts';
import type { Subject } from '../contract/inbox.ts';
import type { ActionName, Fields, Output } from '../contract/registry.ts';

export type Call = {
  caller: Caller;
  /** Aborts when the caller goes away or is revoked. */
  signal: AbortSignal;
  route: 'http' | 'socket' | 'mcp';
  /** Says that the outside world is about to change, so that the request is not run again however it ends. */
  onEffect?: () => void;
};

type Reply<Name extends ActionName> = Output<Name> extends Record<string, never> ? void : Output<Name>;

export type Run<Name extends ActionName> = (input: Fields<Name>, call: Call) => Reply<Name> | Promise<Reply<Name>>;

export type Handler<Name extends ActionName> =
  | Run<Name>
  | {
      /**
       * Says what the call would start, for the guard to judge, or nothing if it starts nothing. It changes
       * nothing, and throws whatever `run` would refuse, so that the person is never asked in vain.
       */
      intent: (input: Fields<Name>, call: Call) => Subject | undefined;
      run: Run<Name>;
    };

/** A handler's work without its guard, for a caller that needs none. */
export const runOf = <Work extends (...given: never[]) => unknown>(handler: Work | { run: Work }) =>
  typeof handler === 'function' ? handler : handler.run;

export type Handlers<Noun extends string = string> = {
  [Name in ActionName as Name extends `${Noun}.${string}` ? Name : never]: Handler<Name>;
};

/** For one contract file's actions, where a noun's are spread over several. */
export type HandlersOf<Actions> = Pick<Handlers, keyof Actions & ActionName>;

/** Throws if this caller, who may call the action, may not give it this input. */
export type Vet = (name: ActionName, input: object, caller: Caller) => void;

/** Resolves if the call may go ahead. `key` is the same when a request is repeated. */
export type Guard = (subject: Subject, call: Call, key?: string) => Promise<void>;
