import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { KeeperOutput } from '../contract/keeper.ts';
import { MARK_VARIABLE } from '../platform/environment.ts';
import { environmentOf, lineageOf } from '../platform/processes.ts';
import { Child } from './child.ts';
import { createGathering } from './gathering.ts';
import { OutputLog } from './output-log.ts';

/** The keeper's children, each with a folder of output under `history`. */
export function createChildren(history: string) {
  const children = new Map<string, Child>();
  const shared = { onDisk: true, quitting: false, gather: createGathering() };

  /** An id that this keeper has not run gets whatever output an earlier keeper left. */
  function get(id: string) {
    const child = children.get(id) ?? new Child(id, new OutputLog(join(history, id), () => shared.onDisk), shared);
    children.set(id, child);
    return child;
  }

  async function forget(id: string) {
    const child = get(id);
    await child.end();
    child.unfollow();
    child.output.delete();
    children.delete(id);
  }

  async function retain(ids: string[]) {
    const others = new Set([...readdirSync(history), ...children.keys()]);
    for (const id of ids) others.delete(id);
    await Promise.all([...others].filter((id) => !id.startsWith('.')).map(forget));
  }

  /**
   * Ancestry decides while the chain is whole. A process that detached is known by its session,
   * or by the mark in its environment; the ancestor furthest up counts, as it is the hardest to dress up.
   */
  function trace(pid: number): KeeperOutput<'trace'> {
    const lineage = lineageOf(pid).toReversed();
    const keeperAt = lineage.findIndex((each) => each.pid === process.pid);
    const all = [...children.values()];
    for (const ancestor of lineage.slice(keeperAt + 1)) {
      const child = all.find(({ runningPid }) => runningPid === ancestor.pid || runningPid === ancestor.session);
      if (child) return { id: child.id };
    }
    // Where orphans are not adopted, only the mark shows that a process came from here.
    for (const ancestor of keeperAt < 0 ? lineage.slice(-1) : lineage.slice(keeperAt + 1)) {
      const mark = environmentOf(ancestor.pid)[MARK_VARIABLE];
      const child = all.find((each) => each.mark === mark);
      if (child) return { id: child.id };
    }
    return keeperAt >= 0 || lineage.length === 0 ? { stray: true } : {};
  }

  return {
    shared,
    get,
    forget,
    retain,
    trace,
    all: () => [...children.values()],
    find: (id: string) => children.get(id),
  };
}

export type Children = ReturnType<typeof createChildren>;
