/** A sandboxed or remote agent names paths that the daemon, which is outside, would read for it. These keep it to its own. */
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Subject } from '../../contract/inbox.ts';
import { isWithin } from '../../platform/folders.ts';
import { hashOf } from '../../platform/secrets.ts';
import type { AgentRecord } from './records.ts';

export const mirrorName = (transcript: string) => `${hashOf(transcript)}.jsonl`;

/** With its links followed, though it may not exist yet. On macOS they lie in a folder that ends with the run. */
export const followed = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(followed(dirname(resolve(path))), basename(path));

/** Its transcript's path on this machine, unless that leads out of its CLI's own folder. */
export function transcriptOf({ sandbox, memo: { transcript, cliFolder, mirror } }: AgentRecord) {
  if (mirror !== undefined) return transcript && join(mirror, mirrorName(transcript));
  if (sandbox === undefined || transcript === undefined) return transcript;
  const path = followed(transcript);
  return cliFolder && isWithin(path, cliFolder) && path.endsWith('.jsonl') ? path : undefined;
}

/** A diff shows a file's lines, and agents can read the inbox. */
export function withinBounds(subject: Subject, { sandbox }: AgentRecord): Subject {
  if (sandbox === undefined || subject.type !== 'edit' || isWithin(resolve(subject.path), sandbox)) return subject;
  return { ...subject, diff: '(not shown, since the file is outside the project)' };
}
