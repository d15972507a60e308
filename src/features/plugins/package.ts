/** A plugin's files: fetching them, checking them and hashing them. Nothing in them is run. */
import { createHash } from 'node:crypto';
import { cp, lstat, mkdir, mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { dirname, join, normalize } from 'node:path';
import { SkerryError } from '../../contract/errors.ts';
import { MAX_PLUGIN_BYTES, MAX_PLUGIN_FILES } from '../../contract/limits.ts';
import { Manifest, MANIFEST_FILE, type Lists } from '../../contract/plugin-manifest.ts';
import { resolveFolder } from '../../platform/folders.ts';
import { gitIn } from '../../platform/git.ts';
import { readProjectFile } from '../../platform/project-file.ts';

const CLONE_MS = 120_000;

export const isGitUrl = (source: string) => /^(?:(?:https?|ssh|git|file):\/\/|\w[\w.-]*@[\w.-]+:)/.test(source);

/** Hidden files, such as .git and .env, are never part of a plugin. Throws as soon as a limit is passed. */
async function filesOf(root: string) {
  const files: string[] = [];
  let [entries, bytes] = [0, 0];
  for (const folders = ['']; folders.length > 0;) {
    const folder = folders.pop() ?? '';
    for (const name of (await readdir(join(root, folder))).filter((each) => !each.startsWith('.'))) {
      const path = join(folder, name);
      const stat = await lstat(join(root, path));
      if (!stat.isFile() && !stat.isDirectory())
        throw new SkerryError(
          'BAD_REQUEST',
          `${path} is a link or a special file, which a plugin may not hold. Put a copy in its place.`,
        );
      bytes += stat.isFile() ? stat.size : 0;
      if (++entries > MAX_PLUGIN_FILES || bytes > MAX_PLUGIN_BYTES)
        throw new SkerryError(
          'TOO_LARGE',
          `A plugin may have ${MAX_PLUGIN_FILES} files and ${MAX_PLUGIN_BYTES / 2 ** 20} MiB. Bundle its code, and leave node_modules out.`,
        );
      (stat.isFile() ? files : folders).push(path);
    }
  }
  return files.sort();
}

export async function hashOfFolder(root: string) {
  const hash = createHash('sha256');
  for (const path of await filesOf(root)) {
    const content = await readFile(join(root, path));
    hash.update(`${path}\0${content.length}\0`).update(content);
  }
  return hash.digest('hex');
}

function readManifest(folder: string) {
  const { data, problem } = readProjectFile(join(folder, MANIFEST_FILE), Manifest);
  if (data) return data;
  throw problem
    ? new SkerryError('BAD_REQUEST', `${MANIFEST_FILE} cannot be used: ${problem}.`)
    : new SkerryError(
        'NOT_FOUND',
        `There is no ${MANIFEST_FILE} at the top of it. \`skerry plugin new\` makes a plugin.`,
      );
}

/** Judges the copy that will be kept, since the original can change. */
export async function inspect(folder: string) {
  const [manifest, files] = [readManifest(folder), await filesOf(folder)];
  const pagesOf = ({ surfaces }: Lists, prefix = '') =>
    surfaces.map(({ entry }, index) => [`${prefix}surfaces.${index}.entry`, entry]);
  const entries = [
    ['service', manifest.service],
    ...pagesOf(manifest),
    ...(manifest.modules ?? []).flatMap((module, index) => pagesOf(module, `modules.${index}.`)),
  ];
  for (const [field, path] of entries)
    if (path !== undefined && !files.includes(normalize(path)))
      throw new SkerryError('BAD_REQUEST', `${MANIFEST_FILE} cannot be used: ${field}: there is no file ${path}.`);
  return { manifest, sha256: await hashOfFolder(folder) };
}

export async function copyFrom(source: string, draft: string) {
  const clone = isGitUrl(source) ? await mkdtemp(`${draft}-clone`) : undefined;
  try {
    if (clone) {
      const { code, complaint } = await (
        await gitIn(clone)
      ).attempt(['clone', '--quiet', '--depth=1', '--', source, '.'], { timeoutMs: CLONE_MS });
      if (code !== 0) throw new SkerryError('BAD_REQUEST', `${source} could not be cloned: ${complaint}`);
    }
    const root = clone ?? resolveFolder(source);
    readManifest(root);
    for (const path of await filesOf(root)) {
      await mkdir(dirname(join(draft, path)), { recursive: true });
      await cp(join(root, path), join(draft, path));
    }
  } finally {
    if (clone) await rm(clone, { recursive: true, force: true });
  }
}
