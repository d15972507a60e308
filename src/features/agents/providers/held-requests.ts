/** Approvals for a CLI that shows no dialog while its PermissionRequest hook is held, so that only Skerry can answer. */
import { READS_ONLY } from '../../../contract/refusals.ts';
import type { Hook, Host } from '../provider.ts';
import { changes } from './deeds.ts';
import { decide } from './hooks.ts';
import type { Call, Tools } from './tool-calls.ts';

export function createHeldRequests(host: Host, tools: Tools) {
  let approvedRuns: Call[] = [];

  return {
    /** An interrupt ends the hook, which withdraws the item. */
    async hold(call: Call, cwd: string, hook: Hook) {
      const described = tools.describe(call, cwd);
      if (host.profile() === 'plan' && changes(described.deeds))
        return decide({ behavior: 'deny', message: READS_ONLY });
      const { refusal } = await host.permit({ ...described, stage: 'prompt' }, hook);
      if (refusal) return decide({ behavior: 'deny', message: refusal.message });
      if (tools.runsSkerry(call)) approvedRuns.push(call);
      return decide({ behavior: 'allow' });
    },
    onCallEnded({ input }: Call) {
      approvedRuns = approvedRuns.filter((run) => run.input.command !== input.command);
    },
    onTurnEnded: () => void (approvedRuns = []),
    isApprovedRun: () => approvedRuns.length > 0,
  };
}
