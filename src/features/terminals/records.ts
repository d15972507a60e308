import type { Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Size, Terminal } from '../../contract/terminal.ts';
import type { Kernel } from '../../kernel/kernel.ts';

/** The size from an offset of the output on. */
export type SizeMark = Size & { offset: number };

/** `interrupted` is an end that a quit or a shutdown brought about. */
export type Exit = { exitCode?: number; interrupted?: boolean };

type Row = Omit<Terminal, 'restore' | 'ports'> & { restore: number; ports?: string; interrupted?: number };

const fromRow = ({ restore, ports, interrupted: _, ...terminal }: Row): Terminal => ({
  ...terminal,
  restore: restore === 1,
  ...(ports && { ports: JSON.parse(ports) as Terminal['ports'] }),
});

/** The terminals' tables. */
export function createRecords({ db, events }: Kernel) {
  const rowOf = (id: string) => db.get<Row>('SELECT * FROM terminals WHERE id = ?', id);

  function find(id: string) {
    const row = rowOf(id);
    return row && fromRow(row);
  }

  function get(id: string) {
    const terminal = find(id);
    if (terminal) return terminal;
    const ofAgent = db.get<Pick<Row, 'id'>>('SELECT id FROM terminals WHERE agentId = ?', id);
    throw new SkerryError(
      'NOT_FOUND',
      ofAgent
        ? `${id} is an agent. Use the id of its terminal, ${ofAgent.id}.`
        : `There is no terminal ${id}. \`skerry terminal list\` shows their ids.`,
    );
  }

  function save(terminal: Terminal, by?: Caller, interrupted = Boolean(rowOf(terminal.id)?.interrupted)) {
    const row: Row = {
      ...terminal,
      restore: Number(terminal.restore),
      ports: JSON.stringify(terminal.ports),
      interrupted: Number(interrupted),
    };
    events.record({ type: 'terminal.changed', terminal }, by, () => db.put('terminals', row));
  }

  const markSize = (id: string, mark: SizeMark) => db.put('terminalSizes', { terminalId: id, ...mark });

  return {
    find,
    get,
    save,
    list: () => db.all<Row>('SELECT * FROM terminals ORDER BY rowid').map(fromRow),
    countRunning: () =>
      db.get<{ count: number }>("SELECT count(*) AS count FROM terminals WHERE status = 'running'")?.count ?? 0,
    update: (id: string, changes: Partial<Terminal>, by?: Caller) => save({ ...get(id), ...changes }, by),
    markRunning: (id: string, pid: number, by?: Caller) =>
      save({ ...get(id), pid, status: 'running', exitCode: undefined }, by, false),
    markExit: (id: string, { exitCode, interrupted = false }: Exit) =>
      save({ ...get(id), status: 'exited', exitCode, ports: undefined }, undefined, interrupted),
    /** The project that all a caller starts is confined to, if it is sandboxed or stands for a sandbox. */
    sandboxOf(caller: Caller) {
      if (caller.kind === 'person') return undefined;
      const own = db.get<Row>('SELECT sandbox FROM terminals WHERE agentId = ?', caller.id)?.sandbox;
      return own ?? (caller.profile === 'auto' ? caller.cwd : undefined);
    },
    wasInterrupted: (id: string) => Boolean(rowOf(id)?.interrupted),
    remove: (id: string, by?: Caller) =>
      events.record({ type: 'terminal.removed', id }, by, () => db.run('DELETE FROM terminals WHERE id = ?', id)),

    sizes: (id: string) =>
      db.all<SizeMark>('SELECT offset, cols, rows FROM terminalSizes WHERE terminalId = ? ORDER BY offset', id),
    markSize,
    /** For output that was only in memory and is gone: new output will take its offsets. */
    rewindSizes(id: string, mark: SizeMark) {
      if (db.run('DELETE FROM terminalSizes WHERE terminalId = ? AND offset > ?', id, mark.offset).changes > 0)
        markSize(id, mark);
    },
    /** Drops the marks that no kept output needs. */
    pruneSizes: (id: string, start: number) =>
      db.run(
        'DELETE FROM terminalSizes WHERE terminalId = ? AND offset < (SELECT max(offset) FROM terminalSizes WHERE terminalId = ? AND offset <= ?)',
        id,
        id,
        start,
      ),

    runStart: (id: string) =>
      db.get<{ start: number }>('SELECT start FROM terminalRuns WHERE terminalId = ?', id)?.start ?? 0,
    setRunStart: (id: string, start: number) => db.put('terminalRuns', { terminalId: id, start }),

    typedLine: (id: string) =>
      db.get<{ text: string }>('SELECT text FROM terminalLines WHERE terminalId = ?', id)?.text ?? '',
    setTypedLine: (id: string, text: string) => db.put('terminalLines', { terminalId: id, text }),
  };
}

export type Records = ReturnType<typeof createRecords>;

/** The size in force at an offset. */
export function sizeAt(marks: SizeMark[], offset: number): SizeMark {
  return { cols: 80, rows: 24, ...(marks.findLast((mark) => mark.offset <= offset) ?? marks[0]), offset };
}
