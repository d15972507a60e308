import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { World } from './effects.ts';

const MAX_LINKS = 40;

function entryAt(path: string) {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    // Beneath a file, or where we may not look, there is no link that a command could follow either.
    return undefined;
  }
}

/** The machine as it is now. Each path is looked at once, so one of these serves one check. */
export function worldOf(project: string, skerryHome: string, userHome = homedir()): World {
  const steps = new Map<string, string | undefined>();
  const missing = new Set<string>();

  /** Unlike the system's, this follows a link whose target does not exist yet, as writing through it would. */
  function realPath(path: string, links = 0): string {
    let real = '/';
    for (const name of path.split('/')) {
      const next = name === '..' ? dirname(real) : join(real, name);
      if (missing.has(real) && name !== '..') missing.add(next);
      else if (!steps.has(next)) {
        // Its links lead into the process that looks, which here is the daemon.
        const entry = next === '/proc' ? undefined : entryAt(next);
        if (!entry) missing.add(next);
        steps.set(
          next,
          entry?.isSymbolicLink() && links < MAX_LINKS
            ? realPath(resolve(real, readlinkSync(next)), links + 1)
            : undefined,
        );
      }
      real = steps.get(next) ?? next;
    }
    return real;
  }

  return {
    project: realPath(project),
    userHome: realPath(userHome),
    skerryHome: realPath(skerryHome),
    tempFolders: [...new Set([tmpdir(), '/tmp', '/var/tmp', '/dev/shm'].map((folder) => realPath(folder)))],
    realPath: (path) => realPath(path.replace(/^\/proc\/[^/]+\/root(?=\/)/, '')),
    exists: existsSync,
  };
}
