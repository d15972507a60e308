/** Patches in the `*** Begin Patch` form, as Codex, OpenCode and Hermes write them. */
import { resolve } from 'node:path';

const FILE_LINE = /^[ \t]*\*\*\*[ \t]*(?:(Add|Update|Delete|Move)[ \t]+File|Move to):(.+)$/gm;

/** The files that a patch would change, as it spells them. Hermes writes a move as `Move File: from -> to`. */
export const patchFiles = (patch: string) =>
  [...patch.matchAll(FILE_LINE)].flatMap(([, verb, names = '']) =>
    (verb === 'Move' ? names.split('->') : [names]).map((name) => ({
      type: verb === 'Delete' ? ('delete' as const) : ('write' as const),
      path: name.trim(),
    })),
  );

export const patchDeeds = (patch: string, cwd: string) =>
  patchFiles(patch).map(({ type, path }) => ({ type, path: resolve(cwd, path) }));
