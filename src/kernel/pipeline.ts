/** The one path that every action takes once a transport has authenticated its caller. */
import { isDeepStrictEqual } from 'node:util';
import { mayCall } from '../contract/action.ts';
import { isAutomated, idOf, type Caller } from '../contract/caller.ts';
import { GRANT_NAMES, opens } from '../contract/device-grants.ts';
import { failureOf, isDiskFull, messageOf, SkerryError } from '../contract/errors.ts';
import type { Subject } from '../contract/inbox.ts';
import { permissionFor } from '../contract/permissions.ts';
import { actions, isActionName, type ActionName } from '../contract/registry.ts';
import { hashOf } from '../platform/secrets.ts';
import type { Identity } from './callers.ts';
import type { Call, Guard, Handlers, Vet } from './handlers.ts';
import type { Kernel } from './kernel.ts';
import { validate } from './validation.ts';

type Step<Result> = (input: object, call: Call) => Result;
type AnyHandler = Step<unknown> | { intent?: Step<Subject | undefined>; run: Step<unknown> };

export type Origin = Identity & Pick<Call, 'route'> & { signal?: AbortSignal };

const ID = /^[a-z]_[a-z\d]{8}$/;

/** What a change acts on, for the activity record. A field that could hold free text is never taken. */
function targetOf(input: unknown) {
  const { resource, id = resource, cwd } = Object(input) as Record<string, unknown>;
  if (typeof id === 'string') return ID.test(id) ? id : undefined;
  return typeof cwd === 'string' && cwd.startsWith('/') ? cwd : undefined;
}

/** Of an act that has been validated: the kinds of its steps, and nothing of what they type. */
function stepsOf(input: unknown) {
  const { steps } = input as { steps: { do: string }[] };
  const counts = new Map<string, number>();
  for (const step of steps) counts.set(step.do, (counts.get(step.do) ?? 0) + 1);
  return Array.from(counts, ([kind, count]) => (count > 1 ? `${kind} ×${count}` : kind)).join(', ') || undefined;
}

/** On a full disk too, the person must be able to make room, and anyone who may to stop the agents. */
const isUrgent = (name: ActionName, caller: Caller) => !isAutomated(caller) || name === 'control.stop';

function authorize(caller: Caller, name: ActionName) {
  const { callers } = actions[name];
  if (mayCall(caller, name, actions[name])) return;
  const refuse = (reason: string) => new SkerryError('FORBIDDEN', reason);
  if (caller.kind === 'plugin') {
    const permission = permissionFor(name);
    throw refuse(
      permission
        ? `${name} needs the permission ${permission} in the plugin's manifest.`
        : `No plugin may call ${name}.`,
    );
  }
  if (caller.kind === 'person' && caller.device) {
    const grant = GRANT_NAMES.find((each) => opens([each], 'actions', name));
    throw refuse(
      grant
        ? `This device lacks the grant ${grant}. Give it on the desktop, in Settings under Devices.`
        : `No device may call ${name}. Do it on the desktop.`,
    );
  }
  if (callers.includes(caller.kind))
    throw refuse(`${name} makes a change, and the plan profile only reads. Ask the person to do it.`);
  throw refuse(
    callers.includes('person')
      ? `Only the person may call ${name}. Ask them to do it.`
      : `${name} is only for ${callers.includes('plugin') ? 'plugins' : "an agent's own CLI"}.`,
  );
}

export function createPipeline(kernel: Kernel, handlers: Handlers, guard: Guard, vet: Vet) {
  const { callers, control, journal, activity, disclose, log } = kernel;

  /** Stopping must work whatever else does not. */
  const stopFor = (name: ActionName, caller: Caller) =>
    actions[name].effect === 'change' && name !== 'control.stop' ? control.refusalFor(caller) : undefined;

  function note(name: ActionName, input: unknown, caller: Caller, outcome?: string) {
    const { effect, routine } = actions[name];
    if (effect !== 'change' || (routine && !isAutomated(caller))) return;
    try {
      activity.record(caller, {
        action: name,
        steps: !outcome && name.endsWith('.act') ? stepsOf(input) : undefined,
        target: targetOf(input),
        outcome,
      });
    } catch (error) {
      if (outcome === undefined && !isUrgent(name, caller)) throw error;
      log.error(`${name} is missing from the activity record`, error);
    }
  }

  async function execute(name: ActionName, input: object, call: Call, key?: string, begin?: () => void) {
    const handler = handlers[name] as AnyHandler;
    const { intent, run } = typeof handler === 'function' ? { intent: undefined, run: handler } : handler;

    vet(name, input, call.caller);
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
    const stop = stopFor(name, call.caller);
    if (stop) throw stop;
    note(name, input, call.caller);
    begin?.();
    return (await run(input, call)) ?? {};
  }

  function executeOnce(name: ActionName, { requestId, ...input }: ReturnType<typeof validate>, call: Call) {
    if (requestId === undefined) return execute(name, input, call);
    // The environment differs between two runs of one command. The id, which is not stored, salts what was typed.
    const fingerprint = hashOf(JSON.stringify([requestId, name, { ...input, env: undefined }]));
    const key = hashOf(`${idOf(call.caller)} ${requestId}`);
    let hasEffect = false;
    const watched = { ...call, onEffect: () => void (hasEffect = true) };
    const isMidway = () => hasEffect || call.signal.aborted;
    return journal.once(
      { key, fingerprint, isMidway, secret: actions[name].secret, urgent: isUrgent(name, call.caller) },
      (begin) => execute(name, input, watched, fingerprint, begin),
    );
  }

  /** A call's signal aborts when its caller leaves, is revoked or is stopped. */
  function watchCaller(name: ActionName, { caller, owner, signal }: Origin) {
    const controller = new AbortController();
    const abort = (reason?: SkerryError) => reason && controller.abort(reason);
    const onLeft = () => abort(new SkerryError('UNAVAILABLE', 'The connection closed, which cut the call short.'));
    const releases = [
      callers.onRevoked(owner, () => abort(new SkerryError('UNAUTHORIZED', 'The token was revoked during the call.'))),
      control.onStop(() => abort(stopFor(name, caller))),
      () => signal?.removeEventListener('abort', onLeft),
    ];
    if (signal?.aborted) onLeft();
    signal?.addEventListener('abort', onLeft);
    return { signal: controller.signal, release: () => releases.forEach((release) => release()) };
  }

  return async function dispatch(name: string, input: unknown, origin: Origin): Promise<unknown> {
    if (!isActionName(name))
      throw new SkerryError('NOT_FOUND', `There is no action ${name.slice(0, 100)}. \`skerry help\` lists them.`);
    const { caller, route } = origin;
    const { signal, release } = watchCaller(name, origin);
    try {
      authorize(caller, name);
      const stop = stopFor(name, caller);
      if (stop) throw stop;
      const output = await executeOnce(name, validate(name, input), { caller, route, signal });
      return caller.kind === 'person' || actions[name].internal ? output : disclose(output);
    } catch (error) {
      note(name, input, caller, failureOf(error).code);
      if (error instanceof SkerryError) throw error;
      if (isDiskFull(error)) throw SkerryError.from(failureOf(error));
      log.error(`${name} failed`, error);
      throw new SkerryError(
        'INTERNAL',
        `${name} failed: ${messageOf(error)}. \`skerry doctor\` says where the log is.`,
      );
    } finally {
      release();
    }
  };
}

export type Dispatch = ReturnType<typeof createPipeline>;
