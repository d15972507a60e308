/** Claude Code keeps `sessions/PID.json` up to date. It is the only signal of an Esc, or of a dialog that has no hook. */
import { readdirSync, readFileSync, watch, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';

const StatusFile = z.object({
  sessionId: z.string(),
  /** `shell` is idle with a background command. A status that we do not know is as good as none. */
  status: z.enum(['busy', 'waiting', 'idle', 'shell']),
  waitingFor: z.string().optional(),
  statusUpdatedAt: z.number().default(0),
});
export type Status = z.infer<typeof StatusFile>;

/** When the system has no watches left to give. */
const POLL_MS = 500;

function readStatus(path: string) {
  try {
    return StatusFile.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    // It is gone, or half written; in that case another change follows.
    return undefined;
  }
}

/** The file is found by its conversation, since a launcher script gives the CLI another pid than its terminal's. */
export function watchStatus(configFolder: string, conversation: () => string | undefined, onChange: () => void) {
  const folder = join(configFolder, 'sessions');
  let path: string | undefined;
  let watcher: FSWatcher | undefined;
  let poll: NodeJS.Timeout | undefined;
  let last: Status | undefined;

  /** A conversation that was resumed can also be named by the file of a process that crashed. */
  function locate(sessionId: string) {
    try {
      const found = readdirSync(folder)
        .filter((name) => name.endsWith('.json'))
        .map((name) => ({ name, status: readStatus(join(folder, name)) }));
      const newest = found
        .filter(({ status }) => status?.sessionId === sessionId)
        .toSorted((a, b) => (b.status?.statusUpdatedAt ?? 0) - (a.status?.statusUpdatedAt ?? 0))[0];
      return newest && join(folder, newest.name);
    } catch {
      return undefined;
    }
  }

  function read() {
    const sessionId = conversation();
    path ??= sessionId && locate(sessionId);
    last = (path && readStatus(path)) || last;
    return last;
  }

  function onFile(_: string, name: string | null) {
    if (path === undefined || name === null || path === join(folder, name)) onChange();
  }

  function onPoll() {
    const before = last?.statusUpdatedAt;
    if (read()?.statusUpdatedAt !== before) onChange();
  }

  return {
    read,
    /** The folder exists once the CLI has announced its start. */
    begin() {
      if (watcher || poll) return;
      try {
        watcher = watch(folder, onFile).on('error', () => (poll ??= setInterval(onPoll, POLL_MS)));
      } catch {
        poll = setInterval(onPoll, POLL_MS);
      }
    },
    close() {
      watcher?.close();
      clearInterval(poll);
    },
  };
}
