/** The guard: the one place that decides whether an agent's tool call, or what it starts through Skerry, goes ahead. */
import type { Delegate } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Judgement } from '../../contract/guard.ts';
import type { Subject } from '../../contract/inbox.ts';
import { DENIED } from '../../contract/refusals.ts';
import type { Guard, Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Inbox } from '../inbox/index.ts';
import type { SettingsFeature } from '../settings/index.ts';
import { folderFor } from '../terminals/index.ts';
import { createAllowances, keyOf } from './allowances.ts';
import { checkHere, unchecked } from './check.ts';
import type { Deed } from './judge.ts';

export { unchecked } from './check.ts';
export type { Deed } from './judge.ts';
export { patchDeeds, patchFiles } from './patch.ts';
export { AGENT_NOTES, CACHES, CREDENTIALS, RUNS_LATER } from './places.ts';

/** A call's gate and its CLI's prompt come moments apart, in either order. */
const SAME_CALL_MS = 60_000;

export type Passage = {
  from: Delegate;
  /**
   * `gate` is the hook before every tool call, where only the guard's own concerns are asked about.
   * `prompt` is a request for permission, which the profiles `plan` and `ask` put to the person.
   */
  stage: 'gate' | 'prompt';
  /** Worked out only if someone is to be asked, since a diff costs more than a check. */
  subject: () => Subject;
  deeds: Deed[];
  /** From the machine where the call would run, if that is not this one. */
  judgement?: Judgement;
  /** Allowing it once allows it from then on. */
  lasting?: boolean;
  /** The CLI can be told to prompt, so a concern at the gate is handed back, to be asked about then. */
  canAsk?: boolean;
  /** The same when the request is repeated after a restart. */
  key?: string;
};

/** With neither, the call may go ahead. */
export type Outcome = { refusal?: SkerryError; concern?: string };

/** Gives what plugins say of some deeds, if they say anything. */
type Consult = (deeds: Deed[], from: Delegate) => Promise<Judgement | undefined>;

function deedsOf(subject: Subject): Deed[] {
  if (subject.type === 'command') return [{ type: 'command', command: subject.command, cwd: subject.cwd }];
  return subject.type === 'edit' ? [{ type: 'write', path: subject.path }] : [];
}

export function startGuard(
  { db, home, control, activity, log }: Kernel,
  inbox: Inbox,
  settings: SettingsFeature,
  consult: Consult,
) {
  const allowances = createAllowances(db);
  const justApproved = new Map<string, number>();

  /** It fails closed. */
  function check(deeds: Deed[], project: string): Judgement {
    try {
      return checkHere(deeds, project, home.root, settings.current());
    } catch (error) {
      log.error('The guard failed', error);
      return unchecked(error);
    }
  }

  async function approve(
    { from, stage, subject: subjectOf, key, lasting }: Passage,
    concern: string | undefined,
    signal: AbortSignal,
  ) {
    const subject = subjectOf();
    const call = (at: Passage['stage']) => `${from.id} ${at} ${keyOf(subject)}`;
    for (const [earlier, at] of justApproved) if (Date.now() - at > SAME_CALL_MS) justApproved.delete(earlier);
    if (justApproved.delete(call(stage === 'gate' ? 'prompt' : 'gate')) || allowances.has(from.cwd, subject))
      return true;

    const [answer] = await inbox.ask({ from, kind: 'approval', subject, concern, key }, signal);
    if (answer === 'always' || (answer === 'allow' && lasting)) allowances.add(from.cwd, subject);
    if (answer === 'allow' && concern) justApproved.set(call(stage), Date.now());
    return answer !== 'deny';
  }

  /** Plugins are not heard on what is denied already. */
  async function weigh({ deeds, from, judgement = check(deeds, from.cwd) }: Passage) {
    const theirs = judgement.verdict === 'deny' ? undefined : await consult(deeds, from);
    return { ...(theirs ?? judgement), isVouchedFor: theirs?.verdict === 'allow' && from.profile !== 'plan' };
  }

  async function decide(
    passage: Passage,
    weighed: Awaited<ReturnType<typeof weigh>>,
    signal: AbortSignal,
  ): Promise<Outcome> {
    const { from, stage } = passage;
    const { verdict, reason = '', isVouchedFor } = weighed;
    const stop = control.refusalFor(from);
    if (stop || verdict === 'deny')
      return { refusal: stop ?? new SkerryError('DENIED', `Skerry's guard refused this. ${reason}`) };
    if (
      verdict === 'allow' &&
      (stage === 'gate' || isVouchedFor || from.profile === 'auto' || from.profile === 'unconfined')
    )
      return {};
    if (passage.canAsk) return { concern: reason };
    if (!(await approve(passage, reason || undefined, signal)))
      return { refusal: new SkerryError('DENIED', `${DENIED} ${reason}`.trim()) };
    return { refusal: control.refusalFor(from) };
  }

  /** For a CLI's tool call. It holds while the person is asked, and rejects only when `signal` aborts. */
  async function pass(passage: Passage, signal: AbortSignal): Promise<Outcome> {
    const { deeds } = passage;
    const judgement = await weigh(passage);
    const outcome = await decide(passage, judgement, signal);
    const [deed] = deeds;
    if (!deed || (!outcome.refusal && (deed.type === 'read' || passage.stage === 'prompt'))) return outcome;
    try {
      const target = deed.type === 'command' ? deed.cwd : deed.path;
      activity.record(passage.from, {
        action: `tool.${deed.type}`,
        target,
        rule: judgement.rule,
        outcome: outcome.refusal?.code,
      });
      return outcome;
    } catch (error) {
      return { refusal: error as SkerryError };
    }
  }

  /** For the pipeline. `isApprovedRun` says whether an agent is now running a `skerry` command that the person approved. */
  const forActions =
    (isApprovedRun: (agentId: string) => boolean): Guard =>
    async (subject, { caller: from, route, signal }, key) => {
      if (from.kind === 'person') return;
      // One approval, not two: the shell command that makes this call has had it. An MCP call never has.
      const stage = route !== 'mcp' && isApprovedRun(from.id) ? 'gate' : 'prompt';
      const deeds = deedsOf(subject);
      const passage: Passage = { from, stage, subject: () => subject, deeds, key };
      const { refusal } = await decide(passage, await weigh(passage), signal);
      if (refusal) throw refusal;
    };

  const handlers: Handlers<'guard'> = {
    'guard.check'({ command, cwd: given }, { caller }) {
      const cwd = folderFor(caller, given);
      return check([{ type: 'command', command, cwd }], cwd);
    },
    'guard.list': () => ({ allowances: allowances.list() }),
    'guard.forget': ({ id }) => allowances.forget(id),
  };

  return { handlers, check, pass, approve, forActions, isAlwaysAllowed: allowances.has };
}

export type GuardFeature = ReturnType<typeof startGuard>;
