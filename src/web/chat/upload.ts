import { MAX_DROP_PART_BYTES, MAX_DROPPED_BYTES } from '../../contract/limits.ts';
import type { Session } from '../session/session.ts';
import { base64Of } from '../ui/base64.ts';

/** Stores a file where the programs of that terminal can read it. */
export async function upload({ call }: Session, id: string, file: File) {
  if (file.size > MAX_DROPPED_BYTES) throw new Error(`${file.name} is over 512 MiB. Type its path instead.`);
  let stored: { path: string; quoted: string } | undefined;
  let at = 0;
  do {
    const data = await base64Of(file.slice(at, at + MAX_DROP_PART_BYTES));
    stored = await call('terminal.drop', { id, name: file.name, data, appendTo: stored?.path });
    at += MAX_DROP_PART_BYTES;
  } while (at < file.size);
  return stored;
}
