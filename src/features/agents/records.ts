import type { Agent } from '../../contract/agent.ts';
import type { Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { statusOf, type Condition } from './condition.ts';
import { messagesOf } from './messages.ts';
import type { Parts } from './parts.ts';
import { gateOf } from './profiles.ts';
import type { Memo } from './provider.ts';

const HELD_BY_DRAFT = 'Messages wait until what is typed in its terminal is sent, or cleared with Ctrl+C';

type Derived = 'status' | 'detail' | 'running' | 'queued' | 'lead' | 'resetsAt' | 'snoozed' | 'gate' | 'environment';

export type AgentRecord = Omit<Agent, Derived> & {
  condition: Condition;
  memo: Memo;
  /** Those of the person's arguments that a resumed run gets again. */
  args: string[];
  hasDraft: boolean;
};

type Encoded = { condition: string; memo: string; args: string; usage?: string; hasDraft: number };
type Row = Omit<AgentRecord, keyof Encoded> & Encoded;

const recordOf = (row: Row): AgentRecord => ({
  ...row,
  condition: JSON.parse(row.condition) as Condition,
  memo: JSON.parse(row.memo) as Memo,
  args: JSON.parse(row.args) as string[],
  usage: row.usage === undefined ? undefined : (JSON.parse(row.usage) as Agent['usage']),
  hasDraft: row.hasDraft === 1,
});

const rowOf = (record: AgentRecord): Row => ({
  ...record,
  condition: JSON.stringify(record.condition),
  memo: JSON.stringify(record.memo),
  args: JSON.stringify(record.args),
  usage: JSON.stringify(record.usage),
  hasDraft: Number(record.hasDraft),
});

/** The agents' table. An event is logged only when what callers can see has changed. */
export function createRecords(
  { db, events }: Kernel,
  { inbox, environments, providers }: Pick<Parts, 'inbox' | 'environments' | 'providers'>,
  leadFolder: string,
) {
  const published = new Map<string, string>();

  const all = () => db.all<Row>('SELECT * FROM agents ORDER BY rowid').map(recordOf);

  const isLead = ({ id, cwd, owner }: Pick<Agent, 'id' | 'cwd' | 'owner'>) =>
    cwd === leadFolder && owner === 'person' && !environments.find(id);

  function find(id: string) {
    const row = db.get<Row>('SELECT * FROM agents WHERE id = ?', id);
    return row && recordOf(row);
  }

  function get(id: string) {
    const record = find(id);
    if (!record) throw new SkerryError('NOT_FOUND', `There is no agent ${id}. \`skerry agent list\` shows their ids.`);
    return record;
  }

  function controlled(id: string, caller: Caller) {
    const record = get(id);
    if (caller.kind === 'person' || record.owner === caller.id) return record;
    throw new SkerryError('FORBIDDEN', `You did not launch ${id}, so you may only read it.`);
  }

  function agentOf({ condition, memo: _memo, args: _args, hasDraft, ...fields }: AgentRecord): Agent {
    const queued = messagesOf(db, fields.id).countQueued();
    const lead = isLead(fields) || undefined;
    const environment = environments.find(fields.id);
    const shown = statusOf(condition, inbox.waitingTitle(fields.id), environment?.waiting);
    if (shown.status === 'idle' && hasDraft && queued > 0) shown.detail = HELD_BY_DRAFT;
    const gate = gateOf(providers.find(fields.provider));
    return { ...fields, ...shown, gate, environment, running: condition.phase !== 'exited', queued, lead };
  }

  function publish(id: string, by?: Caller) {
    const agent = agentOf(get(id));
    const text = JSON.stringify(agent);
    if (published.get(id) === text) return;
    // Nothing counts as known until the commit, or a change back within the transaction would go untold.
    published.delete(id);
    events.record({ type: 'agent.changed', agent }, by, () => db.afterCommit(() => published.set(id, text)));
  }

  function save(record: AgentRecord, by?: Caller) {
    db.transaction(() => {
      db.put('agents', rowOf(record));
      publish(record.id, by);
    });
  }

  return {
    all,
    find,
    get,
    controlled,
    save,
    publish,
    agentOf,
    isLead,
    lead: () => all().find(isLead),
    update: (id: string, changes: Partial<AgentRecord>, by?: Caller) => save({ ...get(id), ...changes }, by),
    queue(id: string, sender: Caller, words: string) {
      messagesOf(db, id).add(sender, words);
      publish(id);
    },
    reply: (id: string) => db.get<{ text: string }>('SELECT text FROM replies WHERE agentId = ?', id)?.text ?? '',
    setReply: (id: string, text: string) => db.put('replies', { agentId: id, text }),
    remove(id: string, by: Caller) {
      events.record({ type: 'agent.removed', id }, by, () => db.run('DELETE FROM agents WHERE id = ?', id));
      published.delete(id);
    },
  };
}

export type Records = ReturnType<typeof createRecords>;
