/** What the guard is told of a tool that is not a CLI's main shell or edit tool. The CLIs name such fields much alike. */
import { resolve } from 'node:path';
import { patchDeeds, type Deed } from '../../guard/index.ts';

const PATH_FIELDS = [
  'file_path',
  'filePath',
  'path',
  'notebook_path',
  'absolute_path',
  'dir_path',
  'paths',
  'source',
  'destination',
];

const RUNS = /bash|shell|exec|monitor/i;
const WRITES = /write|edit|patch|replace|move|create/i;
const DELETES = /delete|remove/i;
const SKERRY_TOOL = /^(?:mcp__)?skerry_/;

/** Some CLIs expand these beginnings, so the guard does. It alone knows whose home `~` is. */
export function pathOf(given: string, cwd: string) {
  const path = given.replace(/^@|^file:\/\//, '');
  return /^~(?:\/|$)/.test(path) ? path : resolve(cwd, path);
}

function accessOf(tool: string) {
  if (DELETES.test(tool)) return 'delete';
  return WRITES.test(tool) ? 'write' : 'read';
}

export function guessDeeds(name: string, input: Record<string, unknown>, cwd: string): Deed[] {
  if (SKERRY_TOOL.test(name)) return [];
  const patch = Object.values(input).find((value) => typeof value === 'string' && value.includes('*** Begin Patch'));
  if (typeof patch === 'string' && /patch/i.test(name)) return patchDeeds(patch, cwd);
  if (RUNS.test(name) && typeof input.command === 'string') return [{ type: 'command', command: input.command, cwd }];

  const type = accessOf(name);
  return PATH_FIELDS.flatMap((field) => input[field]).flatMap((path) =>
    typeof path === 'string' ? { type, path: pathOf(path, cwd) } : [],
  );
}

export const changes = (deeds: Deed[]) => deeds.some(({ type }) => type !== 'read');
