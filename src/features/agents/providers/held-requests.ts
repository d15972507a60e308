/** Approvals for a CLI that shows no dialog while its PermissionRequest hook is held, so that only Skerry can answer. */
import { DENIED, READS_ONLY } from '../../../contract/refusals.ts';
import type { Driver, Host } from '../provider.ts';
import { decide } from './hooks.ts';
import type { Call, Tools } from './tool-calls.ts';

export function createHeldRequests(host: Host, tools: Tools) {
  let approvedRuns: Call[] = [];

  return {
    /** An interrupt ends the hook, which withdraws the item. */
    async hold(call: Call, cwd: string, { key, signal }: Parameters<Driver['receive']>[1]) {
      const subject = tools.subjectOf(call, cwd);
      if (host.profile() === 'plan' && subject.type !== 'text')
        return decide({ behavior: 'deny', message: READS_ONLY });
      const [verdict] = await host.ask({ subject, key }, signal);
      if (verdict !== 'allow') return decide({ behavior: 'deny', message: DENIED });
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
