import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { hasCode, messageOf, SkerryError } from '../contract/errors.ts';

export const expandTilde = (path: string) => path.replace(/^~(?=\/|$)/, () => homedir());

/** The real path of a folder that a program can start in. A relative `path` is taken from `base`. */
export function resolveFolder(path: string, base = homedir()) {
  const folder = resolve(base, expandTilde(path));
  try {
    accessSync(`${folder}/.`, constants.X_OK);
    // On a disk that ignores case, only the native call gives the spelling that git and the CLIs will report.
    return realpathSync.native(folder);
  } catch (error) {
    if (hasCode(error, 'ENOENT'))
      throw new SkerryError('NOT_FOUND', `The folder ${folder} does not exist. Create it, or name another.`);
    if (hasCode(error, 'ENOTDIR')) throw new SkerryError('BAD_REQUEST', `${folder} is a file. Name a folder.`);
    throw new SkerryError('BAD_REQUEST', `The folder ${folder} cannot be entered: ${messageOf(error)}`);
  }
}

/** The top of the checkout that a folder lies in. One that holds the person's whole home is no project. */
export function repositoryOf(cwd: string) {
  for (let folder = cwd; folder !== homedir() && folder !== dirname(folder); folder = dirname(folder))
    if (existsSync(join(folder, '.git'))) return folder;
  return undefined;
}

/**
 * Reads a regular file that no link leads to, for a path where a sandbox may have put a link or a pipe.
 * Linux tells what was opened, so there a link that comes and goes is noticed too.
 */
export function readPlainBytes(path: string, maxBytes: number) {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
  try {
    const opened = process.platform === 'linux' ? readlinkSync(`/proc/self/fd/${fd}`) : realpathSync(path);
    const stat = fstatSync(fd);
    return opened === path && stat.isFile() && stat.size <= maxBytes ? readFileSync(fd) : undefined;
  } finally {
    closeSync(fd);
  }
}

export const readPlainFile = (path: string, maxBytes: number) => readPlainBytes(path, maxBytes)?.toString();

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

export const isWithin = (path: string, folder: string) => `${path}/`.startsWith(`${folder.replace(/\/$/, '')}/`);
