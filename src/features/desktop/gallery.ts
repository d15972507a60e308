/** Past screenshots, so that the person can see what an agent saw. Nothing is captured for it. */
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nameOf, type Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Output } from '../../contract/registry.ts';
import type { Screenshot } from '../../contract/screenshot.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import { newId } from '../../kernel/ids.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { readIfPresent } from '../../platform/home.ts';
import type { Records } from './records.ts';

/** The last minutes of a task on each desktop, and a bound on all of them together. */
const KEPT_EACH = 50;
const KEPT_BYTES = 100 * 2 ** 20;

const SURPLUS = `SELECT id FROM (
  SELECT id, row_number() OVER (PARTITION BY desktopId ORDER BY rowid DESC) AS place, sum(bytes) OVER (ORDER BY rowid DESC) AS total
  FROM screenshots) WHERE place > ? OR total > ?`;

type Shape = Omit<Output<'screenshot.get'>, 'image'>;

export function createGallery({ db, home, log }: Kernel, records: Records) {
  const folder = join(home.private, 'screenshots');
  const list = (id: string) =>
    db.all<Screenshot>('SELECT id, at, name, session FROM screenshots WHERE desktopId = ? ORDER BY rowid DESC', id);

  /** Deletes each file without a row, as a crash leaves, and each row without a file, as a restore does. */
  function sweep() {
    mkdirSync(folder, { recursive: true });
    const files = new Set(readdirSync(folder));
    for (const { id } of db.all<Screenshot>('SELECT id FROM screenshots'))
      if (!files.delete(id)) db.run('DELETE FROM screenshots WHERE id = ?', id);
    for (const name of files) rmSync(join(folder, name));
  }

  /** A screenshot that cannot be kept has still been taken. */
  function keep(desktopId: string, body: Buffer, shape: Shape, by: Caller) {
    try {
      const [last] = list(desktopId);
      if (last && readIfPresent(join(folder, last.id))?.equals(body)) return;
      const [id, session] = [newId('f'), by.kind === 'person' ? by.session : undefined];
      writeFileSync(join(folder, id), body);
      db.put('screenshots', { ...shape, id, desktopId, at: Date.now(), name: nameOf(by), session, bytes: body.length });
      db.run(`DELETE FROM screenshots WHERE id IN (${SURPLUS})`, KEPT_EACH, KEPT_BYTES);
      sweep();
    } catch (error) {
      log.error(`A screenshot of ${desktopId} could not be kept`, error);
    }
  }

  const handlers: Handlers<'screenshot'> = {
    'screenshot.list': ({ id }) => ({ screenshots: list(records.get(id).id) }),
    'screenshot.get'({ id }) {
      const shape = db.get<Shape>('SELECT mimeType, width, height FROM screenshots WHERE id = ?', id);
      const body = shape && readIfPresent(join(folder, id));
      if (body) return { ...shape, image: body.toString('base64') };
      throw new SkerryError(
        'NOT_FOUND',
        `There is no screenshot ${id}. \`skerry screenshot list\` shows those that are kept.`,
      );
    },
    'screenshot.clear'({ id }) {
      db.run('DELETE FROM screenshots WHERE desktopId = ?', records.get(id).id);
      sweep();
    },
  };

  sweep();
  return { handlers, keep, sweep };
}
