/** The layout of a Skerry home, and the small files through which its processes find each other. */
import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { hasCode } from '../contract/errors.ts';

export const USUAL_HOME = join(homedir(), '.skerry');

export function homeAt(root = process.env.SKERRY_HOME || USUAL_HOME) {
  const at = (...parts: string[]) => resolve(root, ...parts);
  return {
    root: at(),
    session: at('session.json'),
    private: at('private'),
    database: at('private', 'skerry.db'),
    activityKey: at('private', 'activity.key'),
    backups: at('private', 'backups'),
    history: at('private', 'history'),
    scratch: at('private', 'scratch'),
    connector: at('private', 'connector'),
    /** The files in browsers' folders that name the connector, each ended by a NUL. */
    connectorHosts: at('private', 'connector-hosts'),
    logs: at('private', 'logs'),
    socket: at('private', 'skerry.sock'),
    port: at('private', 'port'),
    /** `dark` or `light`, as the last view showed it. */
    scheme: at('private', 'scheme'),
    keeperLock: at('private', 'keeper.lock'),
    daemonLock: at('private', 'daemon.lock'),
    files: at('files'),
    launches: at('files', 'launches'),
    downloads: at('files', 'downloads'),
    bin: at('files', 'bin'),
  };
}

export type Home = ReturnType<typeof homeAt>;

export type Session = { url: string; socket: string; pid: number; version: string };

export function createHome(home: Home) {
  for (const folder of [home.history, home.logs, home.scratch, home.launches, home.bin])
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const folder of [home.root, home.private]) chmodSync(folder, 0o700);
}

/** Readers see the old content or the new, never a part. */
export function replaceFile(path: string, content: string | Uint8Array, mode = 0o600) {
  const draft = `${path}.${process.pid}.new`;
  // In a folder that a sandbox may write to, a link could be waiting under that name.
  rmSync(draft, { force: true });
  writeFileSync(draft, content, { mode, flag: 'wx' });
  renameSync(draft, path);
}

export function readIfPresent(path: string) {
  try {
    return readFileSync(path);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ESRCH')) return undefined;
    throw error;
  }
}

export function readSession(home: Home) {
  const text = readIfPresent(home.session)?.toString();
  return text ? (JSON.parse(text) as Session) : undefined;
}
