import type { Agent } from '../../contract/agent.ts';

/** Where an agent works, in one line. A worktree is known by its project and its branch, and not by its own folder. */
export const placeOf = ({ cwd, environment }: Agent, short: (path: string) => string) =>
  [environment?.remote ? cwd : short(environment?.project ?? cwd), environment?.label].filter(Boolean).join(' · ');
