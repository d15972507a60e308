/** OpenCode keeps its sessions in SQLite. Asking the CLI for them takes seconds, so the table is read. */
import { resolve } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { Conversation } from '../../../../contract/provider.ts';
import type { Env } from '../../../../platform/environment.ts';
import { folderOf } from '../arguments.ts';

const NEWEST = `SELECT id, title, time_updated AS updatedAt FROM session
  WHERE directory = ? AND parent_id IS NULL AND time_archived IS NULL ORDER BY time_updated DESC LIMIT ?`;

export async function conversations(cwd: string, env: Env, limit: number) {
  let db: Sqlite.Database | undefined;
  try {
    const path = resolve(
      folderOf('XDG_DATA_HOME', '.local/share')(cwd, env),
      'opencode',
      env.OPENCODE_DB || 'opencode.db',
    );
    // The outpost bundles every provider, and has no addon.
    const { default: Database } = await import('better-sqlite3');
    db = new Database(path, { readonly: true, timeout: 0 });
    return Conversation.array().parse(db.prepare(NEWEST).all(cwd, limit));
  } catch {
    // It has never run, or has changed how it stores them.
    return [];
  } finally {
    db?.close();
  }
}
