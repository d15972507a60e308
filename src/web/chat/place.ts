import type { Agent } from '../../contract/agent.ts';

type Short = (path: string) => string;

/** A worktree is known by its project, and not by its own folder. */
export const folderOf = ({ cwd, environment }: Agent, short: Short) =>
  environment?.remote ? cwd : short(environment?.project ?? cwd);

/** Where an agent works, in one line. */
export const placeOf = (agent: Agent, short: Short) =>
  [folderOf(agent, short), agent.environment?.label].filter(Boolean).join(' · ');
