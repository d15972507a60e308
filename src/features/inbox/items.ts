import { idOf, nameOf, type Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Item, Subject } from '../../contract/inbox.ts';
import { MAX_OPEN_ITEMS_PER_ASKER } from '../../contract/limits.ts';
import { newId } from '../../kernel/ids.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { titleOf } from './wording.ts';

/** Closed items are kept so that a late answer, or a late asker, can be told what happened. */
const KEPT_MS = 24 * 60 * 60 * 1000;

type Row = Omit<Item, 'subject' | 'desktopOnly'> & {
  key: string;
  desktopOnly?: number;
  subject: string;
  posted?: number;
  answers?: string;
  closedAt?: number;
};

export type Request = {
  /** A `resource` is something of Skerry's own that asks, such as a tab. */
  from: { kind: Caller['kind'] | 'resource'; id: string; name: string };
  kind: Item['kind'];
  subject: Subject;
  concern?: string;
  desktopOnly?: true;
  /** Asking again with the same key joins the same item, or gets its answer. */
  key?: string;
};

export const askerOf = (caller: Caller) => ({ kind: caller.kind, id: idOf(caller), name: nameOf(caller) });

export function itemOf(row: Row): Item {
  const { id, kind, task, agentId, askerId, asker, title, concern, createdAt } = row;
  const [subject, desktopOnly] = [JSON.parse(row.subject) as Subject, row.desktopOnly ? true : undefined];
  return { id, kind, task, agentId, askerId, asker, title, subject, concern, desktopOnly, createdAt };
}

/** The items' table. */
export function createItems({ db, events }: Kernel) {
  const find = (id: string) => db.get<Row>('SELECT * FROM items WHERE id = ?', id);
  const open = () => db.all<Row>('SELECT * FROM items WHERE closedAt IS NULL ORDER BY rowid');

  function getOpen(id: string) {
    const row = find(id);
    if (!row) throw new SkerryError('NOT_FOUND', `There is no item ${id}. \`skerry inbox list\` shows the open ones.`);
    if (row.closedAt === undefined) return row;
    const fate = row.answers ? 'was already answered' : "was withdrawn, or answered in the agent's own terminal";
    throw new SkerryError('STALE', `${id} ${fate}, so nothing was done.`);
  }

  function close({ id, agentId, askerId, title, posted }: Row, answers?: string[], by?: Caller) {
    events.record({ type: 'item.closed', id, agentId, outcome: answers ? 'answered' : 'withdrawn' }, by, () => {
      db.run(
        'UPDATE items SET closedAt = ?, answers = ? WHERE id = ?',
        Date.now(),
        answers && JSON.stringify(answers),
        id,
      );
      db.run('DELETE FROM items WHERE closedAt < ?', Date.now() - KEPT_MS);
      if (posted && answers)
        events.record({ type: 'item.answered', id, askerId, title, answer: answers.join('\n') }, by, () => undefined);
    });
  }

  function raise(
    { from, kind, subject, concern, desktopOnly, key: given }: Request,
    { posted, task }: Pick<Row, 'posted' | 'task'> = {},
  ) {
    const id = newId('i');
    const key = `${from.id} ${given ?? id}`;
    const earlier = db.get<Row>('SELECT * FROM items WHERE key = ?', key);
    if (earlier?.subject === JSON.stringify(subject) && (earlier.closedAt === undefined || earlier.answers))
      return earlier.id;

    if (open().filter(({ askerId }) => askerId === from.id).length >= MAX_OPEN_ITEMS_PER_ASKER) {
      throw new SkerryError(
        'BUSY',
        `${MAX_OPEN_ITEMS_PER_ASKER} of your requests already wait for the person. Wait for their answers.`,
      );
    }
    const item = {
      id,
      kind,
      task,
      agentId: from.kind === 'agent' ? from.id : undefined,
      askerId: from.id,
      asker: from.name,
      title: titleOf(subject),
      subject,
      concern,
      desktopOnly,
      createdAt: Date.now(),
    };
    events.record({ type: 'item.opened', item }, undefined, () => {
      // An answer is bound to what was shown, so a key that comes back with another subject gets a new item.
      db.run('UPDATE items SET key = id WHERE key = ?', key);
      db.put('items', { ...item, key, posted, desktopOnly: desktopOnly && 1, subject: JSON.stringify(subject) });
    });
    return id;
  }

  return {
    find,
    open,
    getOpen,
    close,
    raise,
    postedBy: (askerId: string) =>
      db.all<Row>('SELECT * FROM items WHERE askerId = ? AND posted ORDER BY rowid', askerId),
    /** The title of the oldest item that an agent waits on. */
    waitingTitle: (agentId: string) =>
      db.get<Pick<Row, 'title'>>(
        "SELECT title FROM items WHERE closedAt IS NULL AND agentId = ? AND task IS NOT 'info' ORDER BY rowid",
        agentId,
      )?.title,
  };
}

export type Items = ReturnType<typeof createItems>;
