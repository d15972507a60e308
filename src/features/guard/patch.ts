import { resolve } from 'node:path';

const FILE_LINE = /^[ \t]*\*\*\* (?:(Add|Update|Delete) File|Move to): (.+)$/gm;

/** The files that a patch in the `*** Begin Patch` form, as Codex and OpenCode write it, would change. */
export function patchDeeds(patch: string, cwd: string) {
  return Array.from(patch.matchAll(FILE_LINE), ([, verb, path = '']) => ({
    type: verb === 'Delete' ? ('delete' as const) : ('write' as const),
    path: resolve(cwd, path.trim()),
  }));
}
