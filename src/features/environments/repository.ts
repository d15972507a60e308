/** What worktrees and their review both ask of a repository. A step here happens whole or not at all. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SkerryError } from '../../contract/errors.ts';
import type { Env } from '../../platform/environment.ts';
import { fieldsOf, type Git } from '../../platform/git.ts';

const MAX_NAMED = 20;

const TOO_OLD = 'This needs git 2.38 or newer.';

const UNDER_WAY = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

export const listed = (names: string[]) =>
  names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '');

/** `top` is the checkout's folder, `own` its part of the repository, and `common` the part that all worktrees share. */
export async function locate(git: Git) {
  const places = ['--show-toplevel', '--git-dir', '--git-common-dir'];
  const { code, output, complaint } = await git.attempt(['rev-parse', '--path-format=absolute', ...places]);
  const [top = '', own = '', common = ''] = output.toString().split('\n');
  // A git from before 2.31 prints the option that it does not know.
  if (top.startsWith('--')) throw new SkerryError('UNAVAILABLE', TOO_OLD);
  if (code === 0) return { top, own, common };
  throw new SkerryError(
    'BAD_REQUEST',
    complaint.includes('not a git repository')
      ? `${git.folder} is not in a git repository. Run \`git init\` there and commit, or choose another folder.`
      : `Git cannot work in ${git.folder}: ${complaint}`,
  );
}

export const tipOf = (git: Git, branch: string) => git.find(['rev-parse', '--verify', '-q', `refs/heads/${branch}`]);

/** The branch that is checked out, provided that git is not in the middle of something there. */
export async function requireBranch(git: Git) {
  const { own } = await locate(git);
  const busy = Object.entries(UNDER_WAY).find(([name]) => existsSync(join(own, name)))?.[1];
  if (busy) throw new SkerryError('BUSY', `A ${busy} is under way in ${git.folder}. Finish or abort it first.`);
  const ref = await git.find(['symbolic-ref', '-q', 'HEAD']);
  if (ref === undefined) throw new SkerryError('BAD_REQUEST', `${git.folder} is on no branch. Switch to one first.`);
  return ref.replace('refs/heads/', '');
}

/** The paths that differ from the last commit. Ignored ones are folded into their folder. */
export async function outstanding(git: Git, ...more: string[]) {
  const status = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=dirty', '-unormal', ...more];
  const entries = fieldsOf(await git.run(status));
  const paths = (isIgnored: boolean) =>
    entries.filter((entry) => entry.startsWith('!!') === isIgnored).map((entry) => entry.slice(3));
  return { uncommitted: paths(false), ignored: paths(true) };
}

/** Merges two commits in memory, so a conflict leaves no file changed. */
export async function mergeTrees(git: Git, ours: string, theirs: string) {
  const merge = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ours, theirs];
  const { code, output, complaint } = await git.attempt(merge);
  const [tree, ...conflicts] = fieldsOf(output.toString());
  if (tree !== undefined) return { tree, conflicts };
  const cause = code === 129 ? TOO_OLD : complaint;
  throw new SkerryError('UNAVAILABLE', `Git could not merge in ${git.folder}. ${cause}`);
}

/** Whether merging `tip` would add nothing to `onto`, as after a squash. */
export async function hasAllOf(git: Git, onto: string, tip: string) {
  const merged = await mergeTrees(git, onto, tip).catch(() => undefined);
  return merged?.conflicts.length === 0 && merged.tree === (await git.run(['rev-parse', `${onto}^{tree}`]));
}

/** As the person, and signed if they sign. It moves no branch. */
export async function commitTree(git: Git, tree: string, parents: string[], message: string | Buffer, env?: Env) {
  const signing = (await git.find(['config', '--bool', 'commit.gpgSign'])) === 'true' ? ['-S'] : [];
  const args = ['commit-tree', ...signing, ...parents.flatMap((parent) => ['-p', parent]), tree];
  return git.run(args, { input: message, env });
}

/** Commits everything that is not ignored, and returns the commit, if there was anything. */
export async function commitAll(git: Git, message: string) {
  await requireBranch(git);
  // Asked first, so that nothing is staged in vain.
  await git.run(['var', 'GIT_COMMITTER_IDENT']);
  // `git add` would run git in each submodule, with that one's config.
  const changed = await git.bytes(['ls-files', '-z', '--modified', '--others', '--exclude-standard']);
  await git.run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input: changed });
  const [tree, head] = await Promise.all([git.run(['write-tree']), git.find(['rev-parse', '--verify', '-q', 'HEAD'])]);
  if (tree === (await git.find(['rev-parse', 'HEAD^{tree}']))) return undefined;
  const commit = await commitTree(git, tree, head ? [head] : [], `${message}\n`);
  await git.run(['update-ref', '-m', `commit: ${message.split('\n', 1).join('')}`, 'HEAD', commit, head ?? '']);
  return commit;
}
