/**
 * A checkout, seen through an index and an object store of Skerry's own. Taking a snapshot of its files therefore
 * writes nothing into the person's repository: no index, no ref and no object.
 */
import { lstatSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { SkerryError } from '../../contract/errors.ts';
import type { ChangedFile } from '../../contract/review.ts';
import { createLanes } from '../../kernel/lanes.ts';
import { fieldsOf, gitIn, type Git } from '../../platform/git.ts';
import { replaceFile } from '../../platform/home.ts';
import { hashOf } from '../../platform/secrets.ts';
import { hasAllOf, locate } from '../environments/index.ts';
import { changedFiles } from './changed-files.ts';
import { prune } from './pruning.ts';

/** A larger file is listed, but not stored: it would be compressed anew at each change. */
const MAX_STORED_BYTES = 20 * 1024 * 1024;

/** The store is pruned each time that it may have grown by this much. A change also costs a few trees and a commit. */
const PRUNE_AFTER_BYTES = 64 * 1024 * 1024;
const OBJECT_BYTES = 16 * 1024;

/** Commits in the store exist only to be merged there. */
const NOBODY = Object.fromEntries(
  ['AUTHOR_NAME', 'AUTHOR_EMAIL', 'COMMITTER_NAME', 'COMMITTER_EMAIL'].map((name) => [`GIT_${name}`, 'skerry']),
);

/** A split index would be written beside the person's. */
const WHOLE_INDEX = ['-c', 'core.splitIndex=false'];

/** `from` is where its work began, `tree` its files now, and `commit` those on top of its last commit. */
export type State = {
  from: string;
  tree: string;
  commit: string;
  uncommitted: boolean;
  behind: number;
  files: ChangedFile[];
};

export const scratchCommit = (git: Git, tree: string, parent?: string) =>
  git.run(['commit-tree', '-m', 'Snapshot', ...(parent ? ['-p', parent] : []), tree], { env: NOBODY });

function sizeOf(path: Buffer) {
  try {
    return lstatSync(path).size;
  } catch {
    return 0;
  }
}

export async function openCheckout(stores: string, top: string, base?: string) {
  const place = await locate(await gitIn(top));
  // A repository's config can name any other folder as its files.
  if (place.top !== top)
    throw new SkerryError('BAD_REQUEST', `Git in ${top} is set to work on ${place.top}, so it is not reviewed.`);
  const store = join(stores, hashOf(place.common).slice(0, 16));
  const index = join(store, `${hashOf(`${top} ${base}`).slice(0, 16)}.index`);
  const inLane = createLanes();
  let seededFrom: string | undefined;
  /** What the index holds, while that is known. */
  let tree: string | undefined;
  let grownBytes = 0;
  let last: { key: string; state: State } | undefined;

  const stored = () => gitIn(top, { GIT_WORK_TREE: top, GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: store });

  /** The person's index says what is tracked, and spares reading the files that are as it last saw them. */
  async function seed(git: Git) {
    const theirs = join(place.own, 'index');
    const stat = statSync(theirs, { throwIfNoEntry: false });
    const stamp = `${stat?.ino} ${stat?.mtimeMs}`;
    if (stamp === seededFrom) return;
    mkdirSync(join(store, 'info'), { recursive: true });
    // Another checkout's git may be reading it.
    replaceFile(join(store, 'info/alternates'), `${join(place.common, 'objects')}\n`);
    for (const path of [index, `${index}.lock`]) rmSync(path, { force: true });
    if (stat) await cp(theirs, index, { preserveTimestamps: true });
    await git.attempt([...WHOLE_INDEX, 'update-index', '-q', '--unmerged', '--ignore-submodules', '--refresh']);
    [seededFrom, tree] = [stamp, undefined];
  }

  /** Names stay bytes, since not every one is UTF-8. A folder among them is a repository of its own. */
  async function snapshot(git: Git) {
    await seed(git);
    const listing = await git.bytes(['ls-files', '-z', '--modified', '--others', '--exclude-standard']);
    const unstored: ChangedFile[] = [];
    const leaveOut = (path: string, change: ChangedFile['change'], opaque: ChangedFile['opaque']) =>
      unstored.push({ path, change, added: 0, removed: 0, opaque });
    let input = '';
    for (const name of new Set(fieldsOf(listing.toString('latin1')))) {
      const bytes = Buffer.from(name, 'latin1');
      const size = sizeOf(Buffer.concat([Buffer.from(`${top}/`), bytes]));
      if (name.endsWith('/')) leaveOut(bytes.toString().slice(0, -1), 'added', 'repository');
      else if (size > MAX_STORED_BYTES) leaveOut(bytes.toString(), 'changed', 'large');
      else {
        input += `${name}\0`;
        grownBytes += size + OBJECT_BYTES;
      }
    }
    if (input.length > 0) {
      tree = undefined;
      await git.run([...WHOLE_INDEX, 'update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
        input: Buffer.from(input, 'latin1'),
      });
    }
    tree ??= await git.run([...WHOLE_INDEX, 'write-tree']);
    return { tree, unstored };
  }

  async function look(git: Git): Promise<State> {
    const tips = ['HEAD', 'HEAD^{tree}', ...(base ? [`refs/heads/${base}`] : [])].join('\n');
    const [now, found] = await Promise.all([snapshot(git), git.run(['cat-file', '--batch-check'], { input: tips })]);
    const key = JSON.stringify([now, found]);
    if (key === last?.key) return last.state;

    const [head, committed, onto] = found
      .split('\n')
      .map((line) => (line.endsWith(' missing') ? undefined : line.split(' ')[0]));
    const fork = head && onto && (await git.find(['merge-base', head, onto]));
    // After a squash the base has its work under another commit.
    const isLanded = fork && onto && fork !== onto && fork !== head && (await hasAllOf(git, onto, head));
    const from = (isLanded ? head : fork) || head || (await git.run(['hash-object', '-t', 'tree', '--stdin']));
    const [files, commit, behind] = await Promise.all([
      changedFiles(git, from, now.tree),
      scratchCommit(git, now.tree, head),
      fork && fork !== onto ? git.run(['rev-list', '--count', '--no-merges', `${head}..${onto}`]) : 0,
    ]);
    const { unstored } = now;
    const uncommitted = now.tree !== committed || unstored.length > 0;
    const listed = [...files.filter(({ path }) => !unstored.some((each) => each.path === path)), ...unstored];
    last = { key, state: { from, tree: now.tree, commit, uncommitted, behind: Number(behind), files: listed } };
    return last.state;
  }

  return {
    ...place,
    base,
    store,
    stored,
    latest: () => last?.state,
    /** Looks at the files anew. No other look happens until `work` is done. */
    look: <Result = State>(work?: (state: State, git: Git) => Promise<Result>) =>
      inLane(index, async () => {
        const git = await stored();
        const state = await look(git);
        return work ? work(state, git) : (state as Result);
      }),
    /** Resolves when the looks that were asked for so far are over. */
    settled: () => inLane(index, async () => undefined),
    /** `kept` gives the trees and commits that are still needed, by any checkout. */
    async pruneIfDue(kept: () => string[]) {
      if (grownBytes < PRUNE_AFTER_BYTES) return;
      grownBytes = 0;
      await prune(await stored(), store, kept());
    },
    /** Within a look: changes the files from one tree to another, or none of them if one is in the way. */
    async restore(git: Git, from: string, to: string) {
      tree = undefined;
      await git.run([...WHOLE_INDEX, 'read-tree', '-m', '-u', from, to]);
    },
    close: () => inLane(index, async () => rmSync(index, { force: true })),
  };
}

export type Checkout = Awaited<ReturnType<typeof openCheckout>>;
