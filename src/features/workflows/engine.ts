/**
 * Runs a script against its journal. A step is known by what it asks for, and not by its place, so an edit or another
 * order of parallel steps costs nothing. Finished steps are replayed in the order in which they ended, so the script
 * takes the same path as before.
 */
import pLimit from 'p-limit';
import { messageOf } from '../../contract/errors.ts';
import type { Answer, Outcome, Source, Turn } from '../../contract/script-frames.ts';
import { ScriptCall } from '../../contract/workflow.ts';
import type { Database } from '../../kernel/database.ts';
import { createTopic, waitFor } from '../../kernel/topic.ts';
import { hashOf } from '../../platform/secrets.ts';
import type { Progress } from './progress.ts';
import type { Records, Setup, StepRow } from './records.ts';
import type { Thread } from './thread.ts';

const MAX_LABEL_CHARS = 60;

export type StepCall = Exclude<ScriptCall, { type: 'workflow' }>;

export type Engine = {
  id: string;
  setup: Setup;
  budget?: number;
  isDry: boolean;
  thread: Thread;
  records: Records;
  progress: Progress;
  signal: AbortSignal;
  db: Pick<Database, 'transaction' | 'surely'>;
  load: (name: string) => Source;
  /** Throws, which ends the run, for a call that could never work. */
  check: (call: StepCall) => void;
  /** Does the step, or rejoins it if its row says that it is under way. Resolves to its value. */
  perform: (call: StepCall, step: StepRow) => Promise<unknown>;
  /** After a step's end is journaled. Its place among those under way is free once this resolves. */
  onDone: (step: StepRow) => Promise<void>;
  spent: () => number | undefined;
  onName: (name: string) => void;
};

function parseCall(input: string) {
  const given = JSON.parse(input) as { type: string };
  const { data, error } = ScriptCall.safeParse(given);
  const [issue] = error?.issues ?? [];
  if (!data) throw new Error(`${given.type}(): ${[issue?.path.join('.'), issue?.message].filter(Boolean).join(': ')}`);
  return data;
}

const labelOf = (call: StepCall) =>
  (call.type === 'agent' && call.label) || call.prompt.slice(0, MAX_LABEL_CHARS).split('\n', 1).join('').toWellFormed();

/** Resolves to the script's result as JSON, or rejects with the cause. */
export async function runScript(engine: Engine) {
  const { id: runId, setup, thread, records, progress, signal, isDry } = engine;
  const inSlot = pLimit(setup.concurrency);
  const arrived = createTopic();
  const repeats = new Map<string, number>();
  /** Journaled answers that the script waits for, the earliest last; and new ones, the earliest first. */
  const replay: (Answer & { ordinal: number })[] = [];
  const fresh: Answer[] = [];
  let ordinal = records.lastOrdinal(runId);
  let underWay = 0;
  let fault: unknown;

  function keyOf(call: StepCall) {
    const asked = hashOf(JSON.stringify({ ...call, label: undefined, phase: undefined, retries: undefined }));
    repeats.set(asked, (repeats.get(asked) ?? 0) + 1);
    return `${asked} ${repeats.get(asked)}`;
  }

  /** Puts a journaled answer in its place in `replay`, by binary search. Order 0 is for one that was never a step. */
  function recall(answer: Answer, order: number) {
    let [low, high] = [0, replay.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((replay[middle]?.ordinal ?? 0) > order) low = middle + 1;
      else high = middle;
    }
    replay.splice(low, 0, { ...answer, ordinal: order });
  }

  async function perform(id: number, call: StepCall, step: StepRow) {
    if (signal.aborted) return;
    progress.begin(step, call.type === 'ask');
    const ended: Outcome = await engine.perform(call, step).then(
      (value) => ({ value }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    if (signal.aborted) return;
    const outcome = { ...ended, spent: engine.spent() };
    const row = { ...step, ordinal: ++ordinal, outcome: JSON.stringify(outcome) };
    await engine.db.surely(() => records.saveStep(row));
    progress.end(step, outcome.error);
    fresh.push({ id, ...outcome });
    arrived.publish();
    await engine.onDone(step);
  }

  function admit(id: number, call: ScriptCall) {
    if (call.type === 'workflow') return recall({ id, source: engine.load(call.name) }, 0);
    engine.check(call);
    const key = keyOf(call);
    const known = records.step(runId, key);
    const step = {
      runId,
      key,
      tries: 0,
      ...known,
      attempt: setup.attempt,
      seq: id,
      label: labelOf(call),
      phase: call.phase,
    };
    progress.add(step);
    if (isDry || (known && known.attempt !== step.attempt)) records.saveStep(step);

    if (isDry) {
      progress.end(step);
      return void fresh.push({ id, dry: true });
    }
    if (step.outcome !== undefined) {
      const outcome = JSON.parse(step.outcome) as Outcome;
      progress.end(step, outcome.error);
      return recall({ id, ...outcome }, step.ordinal ?? 0);
    }
    underWay++;
    // A question takes no agent's place.
    return void (call.type === 'ask' ? perform(id, call, step) : inSlot(perform, id, call, step))
      .catch((error: unknown) => (fault = error))
      .finally(() => {
        underWay--;
        arrived.publish();
      });
  }

  function take({ calls, log, name }: Turn) {
    if (name !== undefined) engine.onName(name);
    if (log.length > 0) progress.log(log);
    for (const { id, input, site } of calls) {
      try {
        admit(id, parseCall(input));
      } catch (error) {
        throw new Error(`${site}: ${messageOf(error)}`, { cause: error });
      }
    }
  }

  /** The earliest answer, with those that came right after it, between which no other can belong. */
  function takeRun() {
    let from = replay.length - 1;
    while (replay[from - 1]?.ordinal === (replay[from]?.ordinal ?? 0) + 1 && replay[from]?.ordinal) from--;
    return replay.splice(from).reverse();
  }

  function nextAnswers() {
    if (fault) throw new Error(`A step could not be journaled: ${messageOf(fault)}`);
    if (replay.length > 0) return takeRun();
    if (fresh.length > 0) return fresh.splice(0);
    if (underWay > 0) return undefined;
    throw new Error('The script waits for a promise that nothing will settle.');
  }

  for (let turn = await thread.request('start', { args: setup.args, budget: engine.budget }); ;) {
    const { end } = turn;
    // What a script begins in the turn that ends it is never waited for.
    const taken = end ? { ...turn, calls: [] } : turn;
    engine.db.transaction(() => take(taken));
    if (end && 'error' in end) throw new Error(end.error);
    if (end) return end.result;
    turn = await thread.request('answer', {
      answers: (await waitFor(arrived.subscribe, nextAnswers, { signal })) ?? [],
    });
  }
}
