/** The one path that every action takes once a transport has authenticated its caller. */
import { isDeepStrictEqual } from 'node:util';
import { mayCall } from '../contract/action.ts';
import { idOf, type Caller } from '../contract/caller.ts';
import { messageOf, SkerryError } from '../contract/errors.ts';
import type { Subject } from '../contract/inbox.ts';
import { actions, isActionName, type ActionName } from '../contract/registry.ts';
import type { Log } from '../platform/log.ts';
import { hashOf } from '../platform/secrets.ts';
import type { Callers, Identity } from './callers.ts';
import { forDelegate } from './disclosure.ts';
import type { Call, Guard, Handlers } from './handlers.ts';
import type { Journal } from './journal.ts';
import { validate } from './validation.ts';

type Step<Result> = (input: object, call: Call) => Result;
type AnyHandler = Step<unknown> | { intent?: Step<Subject | undefined>; run: Step<unknown> };

export type Origin = Identity & Pick<Call, 'route'> & { signal?: AbortSignal };

function authorize(caller: Caller, name: ActionName) {
  const { callers } = actions[name];
  if (mayCall(caller, actions[name])) return;
  if (callers.includes(caller.kind)) {
    throw new SkerryError(
      'FORBIDDEN',
      `${name} makes a change, and the plan profile only reads. Ask the person to do it.`,
    );
  }
  throw new SkerryError(
    'FORBIDDEN',
    callers.includes('person')
      ? `Only the person may call ${name}. Ask them to do it.`
      : `${name} is only for an agent's own CLI.`,
  );
}

export function createPipeline(parts: {
  handlers: Handlers;
  guard: Guard;
  callers: Callers;
  journal: Journal;
  log: Log;
}) {
  const { handlers, guard, callers, journal, log } = parts;

  async function execute(name: ActionName, input: object, call: Call, key?: string, begin?: () => void) {
    const handler = handlers[name] as AnyHandler;
    const { intent, run } = typeof handler === 'function' ? { intent: undefined, run: handler } : handler;

    const subject = intent?.(input, call);
    if (subject) {
      await guard(subject, call, key);
      if (!isDeepStrictEqual(intent?.(input, call), subject)) {
        throw new SkerryError(
          'STALE',
          'What this would do changed while it waited for approval, so nothing was done. Try again.',
        );
      }
    }
    begin?.();
    return (await run(input, call)) ?? {};
  }

  function executeOnce(name: ActionName, { requestId, ...input }: ReturnType<typeof validate>, call: Call) {
    if (requestId === undefined) return execute(name, input, call);
    // The environment differs between two runs of one command. The id, which is not stored, salts what was typed.
    const fingerprint = hashOf(JSON.stringify([requestId, name, { ...input, env: undefined }]));
    const key = hashOf(`${idOf(call.caller)} ${requestId}`);
    return journal.once({ key, fingerprint, secret: actions[name].secret }, (begin) =>
      execute(name, input, call, fingerprint, begin),
    );
  }

  return async function dispatch(
    name: string,
    input: unknown,
    { caller, owner, route, signal }: Origin,
  ): Promise<unknown> {
    if (!isActionName(name))
      throw new SkerryError('NOT_FOUND', `There is no action ${name.slice(0, 100)}. \`skerry help\` lists them.`);
    authorize(caller, name);
    const fields = validate(name, input);

    const controller = new AbortController();
    const onLeft = () => controller.abort(new SkerryError('UNAVAILABLE', 'The caller stopped waiting.'));
    const unsubscribe = callers.onRevoked(owner, () =>
      controller.abort(new SkerryError('UNAUTHORIZED', 'The token was revoked during the call.')),
    );
    if (signal?.aborted) onLeft();
    signal?.addEventListener('abort', onLeft);
    try {
      const output = await executeOnce(name, fields, { caller, route, signal: controller.signal });
      return caller.kind === 'person' || actions[name].internal ? output : forDelegate(output);
    } catch (error) {
      if (error instanceof SkerryError) throw error;
      log.error(`${name} failed`, error);
      throw new SkerryError(
        'INTERNAL',
        `${name} failed: ${messageOf(error)}. \`skerry doctor\` says where the log is.`,
      );
    } finally {
      unsubscribe();
      signal?.removeEventListener('abort', onLeft);
    }
  };
}

export type Dispatch = ReturnType<typeof createPipeline>;
