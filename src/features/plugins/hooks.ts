/** Lifecycle hooks: a service is told of the steps in agents' lives. It is not waited for, and its answer is ignored. */
import { z } from 'zod';
import type { Agent } from '../../contract/agent.ts';
import type { Event } from '../../contract/event.ts';
import type { HookEvent } from '../../contract/plugin-manifest.ts';
import type { Parts } from './parts.ts';

function stepsBetween(before: Agent | undefined, now: Agent): HookEvent[] {
  if (now.running !== Boolean(before?.running)) return [now.running ? 'session-start' : 'session-end'];
  if (now.status !== 'working') return [];
  const isNewTurn = before?.status !== 'working' && before?.status !== 'needs-you';
  const isNewCall = now.detail !== undefined && now.detail !== before?.detail && before?.status !== 'needs-you';
  return [...(isNewTurn ? ['prompt-submit' as const] : []), ...(isNewCall ? ['tool-call' as const] : [])];
}

export function startHooks({ kernel: { events, disclose }, records, services }: Parts, listAgents: () => Agent[]) {
  const agents = new Map(listAgents().map((agent) => [agent.id, agent]));
  const approvals = new Set<string>();

  function tell(event: HookEvent, agentId = '', detail?: string) {
    const agent = agents.get(agentId);
    if (!agent) return;
    const { id, provider, title, cwd } = agent;
    for (const plugin of records.active()) {
      if (!plugin.manifest.hooks.includes(event) || plugin.mutedHooks.includes(event)) continue;
      const given = [disclose({ event, agent: { id, provider, title, cwd }, detail })];
      // Its own log has the fault, and its status says if it has stopped.
      services.request(plugin.id, { path: ['hook'], given }, z.unknown()).catch(() => undefined);
    }
  }

  events.subscribe((event: Event) => {
    if (event.type === 'agent.changed') {
      const { agent } = event;
      const steps = stepsBetween(agents.get(agent.id), agent);
      agents.set(agent.id, agent);
      for (const step of steps) tell(step, agent.id, step === 'tool-call' ? agent.detail : undefined);
    } else if (event.type === 'agent.finished') tell('stop', event.id);
    else if (event.type === 'agent.removed') agents.delete(event.id);
    else if (event.type === 'item.opened' && event.item.kind === 'approval') {
      approvals.add(event.item.id);
      tell('permission-request', event.item.agentId, event.item.title);
    } else if (event.type === 'item.closed' && approvals.delete(event.id))
      tell('permission-result', event.agentId, event.outcome);
  });
}
