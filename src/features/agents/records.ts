import type { Agent } from '../../contract/agent.ts';
import type { Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Inbox } from '../inbox/index.ts';
import { statusOf, type Activity } from './activity.ts';
import type { Memo } from './provider.ts';

export type AgentRecord = Omit<Agent, 'status' | 'detail' | 'running' | 'queued'> & {
  activity: Activity;
  memo: Memo;
  hasDraft: boolean;
};

type Row = Omit<AgentRecord, 'activity' | 'memo' | 'hasDraft'> & { activity: string; memo: string; hasDraft: number };

const COLUMNS = 'id, provider, title, terminalId, cwd, profile, model, owner, activity, memo, hasDraft, createdAt';

const recordOf = (row: Row): AgentRecord => ({
  ...row,
  activity: JSON.parse(row.activity) as Activity,
  memo: JSON.parse(row.memo) as Memo,
  hasDraft: row.hasDraft === 1,
});

/** The agents' table. An event is logged only when what callers can see has changed. */
export function createRecords({ db, events }: Kernel, inbox: Inbox) {
  const published = new Map<string, string>();

  const all = () => db.all<Row>(`SELECT ${COLUMNS} FROM agents ORDER BY rowid`).map(recordOf);

  function find(id: string) {
    const row = db.get<Row>(`SELECT ${COLUMNS} FROM agents WHERE id = ?`, id);
    return row && recordOf(row);
  }

  function get(id: string) {
    const record = find(id);
    if (!record) throw new SkerryError('NOT_FOUND', `There is no agent ${id}. \`skerry agent list\` shows their ids.`);
    return record;
  }

  function agentOf({ activity, memo: _, hasDraft, ...fields }: AgentRecord): Agent {
    const queued =
      db.get<{ count: number }>(
        "SELECT count(*) AS count FROM messages WHERE agentId = ? AND state = 'queued'",
        fields.id,
      )?.count ?? 0;
    const { status, detail } = statusOf(activity, inbox.waitingTitle(fields.id));
    const held =
      status === 'idle' && hasDraft && queued > 0
        ? 'Messages wait until what is typed in its terminal is sent, or cleared with Ctrl+C'
        : undefined;
    return { ...fields, status, detail: held ?? detail, running: activity.phase !== 'exited', queued };
  }

  function publish(id: string, by?: Caller) {
    const agent = agentOf(get(id));
    const text = JSON.stringify(agent);
    if (published.get(id) === text) return;
    events.record({ type: 'agent.changed', agent }, by, () => db.afterCommit(() => published.set(id, text)));
  }

  function save(record: AgentRecord, by?: Caller) {
    db.transaction(() => {
      db.put('agents', {
        ...record,
        activity: JSON.stringify(record.activity),
        memo: JSON.stringify(record.memo),
        hasDraft: Number(record.hasDraft),
      });
      publish(record.id, by);
    });
  }

  return {
    all,
    find,
    get,
    save,
    publish,
    agentOf,
    update: (id: string, changes: Partial<AgentRecord>, by?: Caller) => save({ ...get(id), ...changes }, by),
    reply: (id: string) => db.get<{ text: string }>('SELECT text FROM replies WHERE agentId = ?', id)?.text ?? '',
    setReply: (id: string, text: string) => db.put('replies', { agentId: id, text }),
    remove(id: string, by: Caller) {
      events.record({ type: 'agent.removed', id }, by, () => db.run('DELETE FROM agents WHERE id = ?', id));
      published.delete(id);
    },
  };
}

export type Records = ReturnType<typeof createRecords>;
