/** What the person has chosen to always allow in one project: one exact command in one folder, or edits of one file. */
import { SkerryError } from '../../contract/errors.ts';
import type { Subject } from '../../contract/inbox.ts';
import type { Database } from '../../kernel/database.ts';
import { newId } from '../../kernel/ids.ts';
import { hashOf } from '../../platform/secrets.ts';
import { titleOf } from '../inbox/index.ts';

export function keyOf(subject: Subject) {
  if (subject.type === 'edit') return hashOf(JSON.stringify(['edit', subject.path]));
  // A desktop is known by its folder, whatever its title.
  const parts = subject.type === 'command' ? ['command', subject.command, subject.cwd] : Object.values(subject);
  return hashOf(JSON.stringify(parts));
}

export function createAllowances(db: Database) {
  const has = (project: string, subject: Subject) =>
    db.get('SELECT 1 FROM allowances WHERE project = ? AND key = ?', project, keyOf(subject)) !== undefined;
  return {
    has,
    add(project: string, subject: Subject) {
      if (!has(project, subject))
        db.put('allowances', { id: newId('g'), project, key: keyOf(subject), title: titleOf(subject) });
    },
    list: () =>
      db.all<{ id: string; project: string; title: string }>(
        'SELECT id, project, title FROM allowances ORDER BY rowid',
      ),
    forget(id: string) {
      if (db.run('DELETE FROM allowances WHERE id = ?', id).changes === 0)
        throw new SkerryError('NOT_FOUND', `There is no allowance ${id}. \`skerry guard list\` shows their ids.`);
    },
  };
}
