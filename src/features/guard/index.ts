/** The guard: decides whether what an agent or link wants to start through Skerry may go ahead. */
import { SkerryError } from '../../contract/errors.ts';
import { DENIED } from '../../contract/refusals.ts';
import type { Guard } from '../../kernel/handlers.ts';
import type { Inbox } from '../inbox/index.ts';

/** `isApprovedRun` says whether the agent is now running a `skerry` command that the person approved in its CLI. */
export function createGuard(inbox: Inbox, isApprovedRun: (agentId: string) => boolean): Guard {
  return async (subject, { caller, route, signal }, key) => {
    if (caller.kind === 'person') return;
    // One approval, not two: the shell command that makes this call has had it. An MCP call never has.
    if (route !== 'mcp' && isApprovedRun(caller.id)) return;

    const [verdict] = await inbox.ask({ from: caller, kind: 'approval', subject, key }, signal);
    if (verdict !== 'allow') throw new SkerryError('DENIED', DENIED);
  };
}
