/** Claude Code keeps `sessions/PID.json` up to date. It is the only signal of an Esc, or of a dialog that has no hook. */
import { existsSync, readdirSync, realpathSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { readPlainFile } from '../../../../platform/folders.ts';
import type { Memo } from '../../provider.ts';

const StatusFile = z.object({
  sessionId: z.string(),
  startedAt: z.number(),
  /** `shell` is idle with a background command. A status that we do not know is as good as none. */
  status: z.enum(['busy', 'waiting', 'idle', 'shell']),
  waitingFor: z.string().optional(),
  statusUpdatedAt: z.number().default(0),
});
export type Status = z.infer<typeof StatusFile>;

/** When the system has no watches left to give. */
const POLL_MS = 500;

const MAX_FILE_BYTES = 64 * 1024;

function readStatus(path: string) {
  try {
    return StatusFile.parse(
      JSON.parse(readPlainFile(join(realpathSync(dirname(path)), basename(path)), MAX_FILE_BYTES) ?? ''),
    );
  } catch {
    // It is gone, or half written; in that case another change follows.
    return undefined;
  }
}

/** The file is found by its conversation, since a launcher script gives the CLI another pid than its terminal's. */
export function watchStatus(memo: () => Memo, onChange: () => void) {
  const folder = join(memo().runFolder ?? memo().configFolder ?? '', 'sessions');
  let path: string | undefined;
  let watcher: FSWatcher | undefined;
  let poll: NodeJS.Timeout | undefined;
  let last: Status | undefined;

  /** A conversation that was resumed may still be named by the file of the process that last had it. */
  function locate() {
    const { conversation, launchedAt } = memo();
    const isOurs = (status?: Status) =>
      status && status.sessionId === conversation && status.startedAt >= Number(launchedAt);
    const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
    return names.map((name) => join(folder, name)).find((each) => isOurs(readStatus(each)));
  }

  function read() {
    path ??= locate();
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
