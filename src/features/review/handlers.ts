import { existsSync } from 'node:fs';
import type { Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Fields } from '../../contract/registry.ts';
import { diffCardOf } from '../../contract/review-card.ts';
import { runOf, type Handlers } from '../../kernel/handlers.ts';
import { createLanes } from '../../kernel/lanes.ts';
import { gitIn, type Git } from '../../platform/git.ts';
import type { AgentsFeature } from '../agents/index.ts';
import type { CanvasFeature } from '../canvas/index.ts';
import { commitAll, listed, outstanding, requireBranch } from '../environments/index.ts';
import { changedFiles, patchOf } from './changed-files.ts';
import type { Checkout } from './checkout.ts';
import type { Checkpoints } from './checkpoints.ts';
import { reviewMessage } from './comments.ts';
import { merge, push, rebase } from './landing.ts';
import type { Tracker } from './tracker.ts';

type Parts = { agents: AgentsFeature; canvas: CanvasFeature; tracker: Tracker; checkpoints: Checkpoints };

function baseOf({ base, top }: Checkout) {
  if (base !== undefined) return base;
  throw new SkerryError('BAD_REQUEST', `${top} is not one of Skerry's worktrees, so it has no base. Use git there.`);
}

export function createHandlers({ agents, canvas, tracker, checkpoints }: Parts): Handlers<'review'> {
  const inLane = createLanes();

  /** A diff shows files, so an agent sees only what it or its child could read anyway. */
  async function trackedFor(id: string, caller: Caller) {
    const agent = agents.get(id);
    const folder = agent.environment?.folder;
    if (folder !== undefined && !existsSync(folder))
      throw new SkerryError('NOT_FOUND', `${folder} is gone, so there is nothing to review. Remove the agent ${id}.`);
    const tracked = await tracker.track(agent);
    const isPlain = tracked.checkout.top === (agent.sandbox ?? agent.cwd) && !agent.environment?.remote;
    if (caller.kind === 'person' || (isPlain && [id, agent.owner].includes(caller.id))) return tracked;
    throw new SkerryError(
      'FORBIDDEN',
      'You may review only yourself and agents that you launched, at the top of a repository on this machine.',
    );
  }

  async function spanOf({ id, turn, against }: Fields<'review.files'>, caller: Caller) {
    const tracked = await trackedFor(id, caller);
    const { checkout } = tracked;
    if (turn !== undefined) {
      const { before, after } = checkpoints.get(id, turn);
      return { checkout, from: before, to: after };
    }
    const other = against === undefined ? undefined : (await trackedFor(against, caller)).checkout;
    if (other && other.common !== checkout.common)
      throw new SkerryError(
        'BAD_REQUEST',
        `${id} and ${against} work in different repositories, so they cannot be compared.`,
      );
    const seen = checkout.latest();
    const [{ from, tree: to, files }, theirs] = await Promise.all([checkout.look(), other?.look()]);
    if (seen !== checkout.latest()) tracked.watch.expectChange();
    return theirs ? { checkout, from: theirs.tree, to } : { checkout, from, to, files };
  }

  /** One change to a repository at a time. */
  async function change<Result>(id: string, caller: Caller, work: (git: Git, checkout: Checkout) => Promise<Result>) {
    const tracked = await trackedFor(id, caller);
    const { checkout } = tracked;
    const result = await inLane(checkout.common, async () =>
      work(await gitIn(checkout.top, { GIT_WORK_TREE: checkout.top }), checkout),
    );
    await tracker.recount(tracked);
    return result;
  }

  function requireRest(id: string) {
    if (!['working', 'needs-you'].includes(agents.get(id).status)) return id;
    throw new SkerryError(
      'BUSY',
      `${id} is in the middle of a turn, and its files would change under it. Wait, or interrupt it.`,
    );
  }

  return {
    'review.list': () => ({
      reviews: tracker.list().map((review) => ({ ...review, title: agents.get(review.id).title })),
    }),

    async 'review.files'(input, { caller }) {
      const { checkout, from, to, files } = await spanOf(input, caller);
      return { trees: `${from}..${to}`, files: files ?? (await changedFiles(await checkout.stored(), from, to)) };
    },

    async 'review.diff'({ trees, context, paths, ...input }, { caller }) {
      const [from = '', to = ''] = trees?.split('..') ?? [];
      const span = trees ? { ...(await trackedFor(input.id, caller)), from, to } : await spanOf(input, caller);
      return { text: await patchOf(await span.checkout.stored(), [span.from, span.to], context, paths) };
    },

    'review.comment': ({ id, comments }, call) =>
      runOf(agents.handlers['agent.send'])({ id, text: reviewMessage(comments) }, call),

    async 'review.turns'({ id }, { caller }) {
      await (await trackedFor(id, caller)).checkout.settled();
      return { turns: checkpoints.list(id) };
    },

    'review.undo': ({ id, turn }, { caller }) =>
      change(requireRest(id), caller, (_, checkout) => checkpoints.undo(id, turn, checkout)),

    'review.commit': ({ id, message }, { caller }) =>
      change(id, caller, async (git) => {
        const commit = await commitAll(git, message);
        if (commit !== undefined) return { commit };
        const { uncommitted } = await outstanding(git);
        const inner = `${listed(uncommitted)} has a repository of its own. Ignore it, or add it as a submodule.`;
        throw new SkerryError('STALE', uncommitted.length > 0 ? inner : 'There is nothing to commit.');
      }),

    'review.merge': ({ id, ...how }, { caller }) =>
      change(id, caller, async (git, checkout) => ({ commit: await merge(git, baseOf(checkout), how) })),

    'review.rebase': ({ id }, { caller }) =>
      change(requireRest(id), caller, async (git, checkout) => ({ commit: await rebase(git, baseOf(checkout)) })),

    async 'review.push'({ id, base, force }, { caller }) {
      const { checkout } = await trackedFor(id, caller);
      const git = await gitIn(checkout.top);
      return push(git, base ? baseOf(checkout) : await requireBranch(git), force);
    },

    async 'review.open'({ id }, { caller }) {
      await trackedFor(id, caller);
      canvas.showDiff(id);
      return { id: diffCardOf(id) };
    },

    'review.close': ({ id }) => canvas.hideDiff(id),
  };
}
