/** `skerry backup` and `skerry restore`. A backup is a gzipped tar of the home's lasting files. */
import {
  constants,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { create, extract } from 'tar';
import { hasCode, messageOf, SkerryError } from '../../contract/errors.ts';
import { createHome, homeAt } from '../../platform/home.ts';
import { daemonCommand } from '../../platform/installation.ts';
import { tryLock } from '../../platform/libc.ts';
import { runProgram } from '../../platform/programs.ts';

const home = homeAt();
const DATABASE = relative(home.root, home.database);

/** What belongs to this machine or this run, and the checkouts, sign-ins and desktops that a restore leaves in place. */
const LEFT_OUT =
  /^private\/(?:skerry\.db.*|.*\.(?:lock|sock)|port|logs|backups|scratch|screenshots|browser|connector.*|electron-.*)$|^files\/(?:bin|launches|extension|worktrees|desktops)$/;

const stamp = () => new Date().toISOString().slice(0, 19).replaceAll(':', '');

/** Besides the database. */
function lastingIn(root: string) {
  const inside = (folder: string) =>
    existsSync(join(root, folder)) ? readdirSync(join(root, folder)).map((name) => join(folder, name)) : [];
  return ['settings.json', 'duty.md', ...inside('private'), ...inside('files')].filter(
    (path) => !LEFT_OUT.test(path) && existsSync(join(root, path)),
  );
}

async function chore(root: string, ...args: string[]) {
  const { code, complaint } = await runProgram([...daemonCommand, ...args], {
    env: { ...process.env, SKERRY_HOME: root },
  });
  if (code !== 0) throw new SkerryError('UNAVAILABLE', complaint);
}

async function withDraft(work: (draft: string) => Promise<void>) {
  createHome(home);
  const draft = join(home.scratch, 'backup');
  if (!tryLock(`${draft}.lock`))
    throw new SkerryError('BUSY', 'Another backup or restore is under way. Wait for it to end.');
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft);
  try {
    await work(draft);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** A running Skerry drops old history as it goes, so a file may vanish between being listed and being copied. */
function copyLive(from: string, to: string) {
  try {
    const stat = lstatSync(from);
    if (stat.isDirectory()) {
      mkdirSync(to, { recursive: true, mode: stat.mode });
      for (const name of readdirSync(from)) copyLive(join(from, name), join(to, name));
    } else if (stat.isFile() || stat.isSymbolicLink())
      cpSync(from, to, { mode: constants.COPYFILE_FICLONE, verbatimSymlinks: true });
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error;
  }
}

export async function backUp(given = `skerry-${stamp()}.tgz`) {
  const file = resolve(given);
  if (!existsSync(home.database)) throw new SkerryError('NOT_FOUND', `${home.root} holds nothing to back up.`);
  if (existsSync(file)) throw new SkerryError('BAD_REQUEST', `${file} exists already. Name a new file.`);
  if (!existsSync(dirname(file))) throw new SkerryError('NOT_FOUND', `There is no folder ${dirname(file)}.`);

  await withDraft(async (draft) => {
    // The database goes first, so that the files are no older than it is, as after a power cut.
    mkdirSync(join(draft, 'private'));
    await chore(home.root, 'copy', join(draft, DATABASE));
    const paths = lastingIn(home.root);
    for (const path of paths) copyLive(join(home.root, path), join(draft, path));
    const partial = `${file}.partial`;
    try {
      await create(
        { file: partial, cwd: draft, gzip: { level: 1 }, mode: 0o600, portable: true, strict: true },
        readdirSync(draft),
      );
      renameSync(partial, file);
    } finally {
      rmSync(partial, { force: true });
    }
  });
  return { file, bytes: statSync(file).size };
}

function move(paths: string[], from: string, to: string) {
  for (const path of paths.filter((each) => existsSync(join(from, each)))) {
    mkdirSync(dirname(join(to, path)), { recursive: true });
    renameSync(join(from, path), join(to, path));
  }
}

/** The daemon's own advice is for a home, and not for a backup. */
function faultOf(error: unknown) {
  if (!(error instanceof SkerryError)) return `it is not a whole backup of Skerry's (${messageOf(error)}).`;
  if (error.message.includes('newer version')) return 'a newer version of Skerry wrote it. Upgrade first.';
  return error.message.includes('is damaged') ? 'its database is damaged. Use another backup.' : error.message;
}

/** What it replaces is moved aside and never deleted, so a restore that is cut off can be run again. */
export async function restore(given: string) {
  const file = resolve(given);
  if (!existsSync(file)) throw new SkerryError('NOT_FOUND', `There is no file ${file}.`);
  const aside = join(home.backups, `before-restore-${stamp()}-${process.pid}`);

  await withDraft(async (draft) => {
    if (!tryLock(home.keeperLock)) throw new SkerryError('BUSY', 'Skerry is running. Run `skerry quit` first.');
    try {
      await extract({ file, cwd: draft, preserveOwner: false, strict: true });
      if (!existsSync(join(draft, DATABASE))) throw new Error('it holds no database');
      createHome(homeAt(draft));
      await chore(draft, 'check');
    } catch (error) {
      throw new SkerryError('BAD_REQUEST', `${file} cannot be restored, and nothing was changed: ${faultOf(error)}`);
    }
    move([DATABASE, `${DATABASE}-wal`, `${DATABASE}-shm`, ...lastingIn(home.root)], home.root, aside);
    move([...lastingIn(draft), DATABASE], draft, home.root);
  });
  return { replaced: existsSync(join(aside, DATABASE)) ? aside : undefined };
}
