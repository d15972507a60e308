/** Environments: the places other than a plain local folder where an agent can work, each kind behind one contract. */
import type { Environment, environmentActions, EnvironmentChoice, Keep } from '../../contract/environment.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { HandlersOf } from '../../kernel/handlers.ts';
import { newId } from '../../kernel/ids.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { createTopic } from '../../kernel/topic.ts';
import type { GuardFeature } from '../guard/index.ts';
import type { Inbox } from '../inbox/index.ts';
import type { Kind, Occasion, Wrapping } from './kind.ts';
import { watchListeners } from './ports.ts';
import { createRecords, type EnvironmentRecord } from './records.ts';
import { containers } from './remote/container.ts';
import { pods } from './remote/kubernetes.ts';
import { askToMend } from './remote/obstacle.ts';
import { ssh } from './remote/ssh.ts';
import { worktrees } from './worktree/index.ts';
import { createSetUp } from './worktree/set-up.ts';

export {
  commitAll,
  commitTree,
  hasAllOf,
  listed,
  locate,
  mergeTrees,
  outstanding,
  requireBranch,
  tipOf,
} from './repository.ts';

export type { Kind } from './kind.ts';

type Choice = Exclude<EnvironmentChoice, { kind: 'local' }>;

export function startEnvironments(kernel: Kernel, guard: GuardFeature, inbox: Inbox, plugin: Kind<never, unknown>) {
  const records = createRecords(kernel.db);
  /** Tells of an agent whose environment now looks different. */
  const changes = createTopic<string>();
  const describe = (record: EnvironmentRecord) => kindOf(record).describe(record.ref);
  const leases = () => records.all().flatMap((record) => describe(record).ports ?? []);

  const kinds: Record<Choice['kind'], Kind<never, unknown>> = {
    worktree: worktrees(kernel.home, leases),
    plugin,
    ssh,
    container: containers(kernel.home),
    kubernetes: pods(kernel.home),
  };
  function kindOf(of: Choice | EnvironmentRecord) {
    const kind = kinds[of.kind as Choice['kind']];
    return kind.variantFor?.('ref' in of ? of.ref : of) ?? kind;
  }

  const listeners = watchListeners(
    () => records.all().map((record) => ({ agentId: record.agentId, ports: describe(record).ports })),
    changes.publish,
  );

  function get(id: string) {
    const record = records.find(id);
    if (record) return record;
    throw new SkerryError('NOT_FOUND', `There is no environment ${id}. \`skerry environment list\` shows their ids.`);
  }

  function about(record: EnvironmentRecord): Environment {
    const { id, kind, notes, waiting, agentId = '' } = record;
    return {
      id,
      kind,
      remote: kindOf(record).remote,
      ...describe(record),
      listening: listeners.of(agentId),
      notes,
      waiting,
    };
  }

  function update(id: string, fields: Partial<EnvironmentRecord>) {
    const record = { ...get(id), ...fields };
    records.save(record);
    if (record.agentId) changes.publish(record.agentId);
  }

  const note = (id: string, text: string) => update(id, { notes: [...get(id).notes, text] });

  const unsaved = async (record: EnvironmentRecord) => (await kindOf(record).unsaved?.(record.ref)) ?? [];

  /** Work is given up only by a choice, and the refusal names it. */
  async function requireChoice(id: string, keep: Keep | undefined, flag = '--keep') {
    const record = records.find(id);
    if (record && keep === 'branch' && !describe(record).branch)
      throw new SkerryError('BAD_REQUEST', `${describe(record).label} has no branch of its own. Keep all or nothing.`);
    const work = record && keep === undefined ? await unsaved(record) : [];
    if (!record || work.length === 0) return;
    const { label, branch } = describe(record);
    const choices = [record.agentId && 'all', branch && 'branch', 'nothing'].filter(Boolean).join('|');
    throw new SkerryError(
      'BAD_REQUEST',
      `${label} holds what exists nowhere else. ${work.join('. ')}. Choose what stays with ${flag} ${choices}.`,
    );
  }

  /** Harmless if there is no such environment. */
  async function release(id: string, keep: Keep | undefined) {
    await requireChoice(id, keep);
    const record = records.find(id);
    if (!record) return undefined;
    const kind = kindOf(record);
    if (keep === 'all' && kind.release) return records.save({ ...record, agentId: undefined, waiting: undefined });
    await kind.release?.(record.ref, keep === 'branch' ? keep : 'nothing');
    return void records.delete(record.id);
  }

  const handlers: HandlersOf<typeof environmentActions> = {
    'environment.list': () => ({
      environments: records.all().map((record) => ({ ...about(record), agentId: record.agentId })),
    }),
    'environment.inspect': async ({ id }) => ({ unsaved: await unsaved(get(id)) }),
    async 'environment.remove'({ id, keep }) {
      const record = records.find(id);
      if (record?.agentId)
        throw new SkerryError('BUSY', `${id} belongs to an agent. Use \`skerry agent remove ${record.agentId}\`.`);
      await release(id, keep);
    },
    'environment.askToMend': askToMend(inbox),
    'environment.setUp': createSetUp({ find: records.find, update, note, guard, inbox }),
  };

  return {
    handlers,
    requireChoice,
    release,
    isRemote: (choice?: EnvironmentChoice) => choice !== undefined && choice.kind !== 'local' && kindOf(choice).remote,
    /** What gives another agent a place like this agent's, if that is remote. A remote kind's ref holds its choice. */
    remoteChoiceOf(agentId: string) {
      const record = records.find(agentId);
      return record && kindOf(record).remote ? (record.ref as Choice) : undefined;
    },
    find(id: string) {
      const record = records.find(id);
      return record && about(record);
    },
    /** Returns the folder that the agent is to start in. */
    async prepare(agentId: string, choice: Choice, occasion: Omit<Occasion, 'id' | 'note'>) {
      const id = newId('e');
      const notes: string[] = [];
      const noteWhenever = (text: string) => void (records.find(id) ? note(id, text) : notes.push(text));
      const { ref, cwd } = await kindOf(choice).prepare(choice as never, { ...occasion, id, note: noteWhenever });
      records.save({ id, kind: choice.kind, ref, agentId, notes });
      listeners.start();
      return cwd;
    },
    /** One whose launch a crash cut short counts as kept. */
    disown(isGone: (agentId: string) => boolean) {
      for (const record of records.all())
        if (record.agentId && isGone(record.agentId))
          records.save({ ...record, agentId: undefined, waiting: undefined });
    },
    async resume(id: string) {
      const record = get(id);
      const ref = await kindOf(record).resume?.(record.ref);
      if (ref) update(id, { ref });
    },
    async wrap(id: string): Promise<Wrapping> {
      const record = records.find(id);
      if (!record) return {};
      const wrapping = await kindOf(record).wrap(record.ref);
      update(id, { waiting: wrapping.reach ? `Connecting to ${wrapping.reach.label}` : wrapping.waiting });
      return wrapping;
    },
    /** A remote folder is written `label:path`, so that it is never taken for one on this machine. */
    placeOf(agentId: string, cwd: string) {
      const record = records.find(agentId);
      return record && kindOf(record).remote ? `${describe(record).label}:${cwd}` : cwd;
    },
    setWaiting: (id: string, waiting?: string) => update(id, { waiting }),
    onChange: changes.subscribe,
  };
}

export type Environments = ReturnType<typeof startEnvironments>;
