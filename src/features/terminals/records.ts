import type { Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Terminal } from '../../contract/terminal.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { SizeMark } from './screen.ts';

/** The terminals' tables. */
export function createRecords({ db, events }: Kernel) {
  const find = (id: string) => db.get<Terminal>('SELECT * FROM terminals WHERE id = ?', id);

  function get(id: string) {
    const terminal = find(id);
    if (!terminal)
      throw new SkerryError('NOT_FOUND', `There is no terminal ${id}. \`skerry terminal list\` shows their ids.`);
    return terminal;
  }

  function save(terminal: Terminal, by?: Caller) {
    events.record({ type: 'terminal.changed', terminal }, by, () => db.put('terminals', terminal));
  }

  return {
    find,
    get,
    save,
    list: () => db.all<Terminal>('SELECT * FROM terminals ORDER BY rowid'),
    countRunning: () =>
      db.get<{ count: number }>("SELECT count(*) AS count FROM terminals WHERE status = 'running'")?.count ?? 0,
    update: (id: string, changes: Partial<Terminal>, by?: Caller) => save({ ...get(id), ...changes }, by),
    remove: (id: string, by?: Caller) =>
      events.record({ type: 'terminal.removed', id }, by, () => db.run('DELETE FROM terminals WHERE id = ?', id)),

    sizes: (id: string) =>
      db.all<SizeMark>('SELECT offset, cols, rows FROM terminalSizes WHERE terminalId = ? ORDER BY offset', id),
    markSize: (id: string, mark: SizeMark) => db.put('terminalSizes', { terminalId: id, ...mark }),
    /** Drops the marks that no kept output needs. */
    pruneSizes: (id: string, start: number) =>
      db.run(
        'DELETE FROM terminalSizes WHERE terminalId = ? AND offset < (SELECT max(offset) FROM terminalSizes WHERE terminalId = ? AND offset <= ?)',
        id,
        id,
        start,
      ),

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
