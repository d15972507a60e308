import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { hasCode, messageOf, SkerryError } from '../contract/errors.ts';

export const expandTilde = (path: string) => path.replace(/^~(?=\/|$)/, () => homedir());

/** The real path of a folder that a program can start in. A relative `path` is taken from `base`. */
export function resolveFolder(path: string, base = homedir()) {
  const folder = resolve(base, expandTilde(path));
  try {
    accessSync(`${folder}/.`, constants.X_OK);
    return realpathSync(folder);
  } catch (error) {
    if (hasCode(error, 'ENOENT'))
      throw new SkerryError('NOT_FOUND', `The folder ${folder} does not exist. Create it, or name another.`);
    if (hasCode(error, 'ENOTDIR')) throw new SkerryError('BAD_REQUEST', `${folder} is a file. Name a folder.`);
    throw new SkerryError('BAD_REQUEST', `The folder ${folder} cannot be entered: ${messageOf(error)}`);
  }
}

function isProgram(path: string) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Relative entries are left out: they would let a project supply its own program under a trusted name. */
export const foldersOnPath = (path = '') => path.split(':').filter((folder) => isAbsolute(folder));

export function findProgram(name: string, folders: string[]) {
  return (isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name))).find(isProgram);
}
