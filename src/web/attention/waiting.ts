import type { Workspace } from '../../client/mirror.ts';

/** How many things wait for the person: all that is in the inbox, and any agent that waits with nothing there. */
export function countWaiting({ agents, items }: Workspace) {
  const askers = new Set(items.map(({ agentId }) => agentId));
  return items.length + agents.filter(({ id, status }) => status === 'needs-you' && !askers.has(id)).length;
}
