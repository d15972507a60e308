/** The daemon's side of a bridge, for OpenCode, Pi and ACP agents alike. */
import { BridgeMessage, Report, type BridgeLaunch, type BridgeReply, type Order } from '../../../contract/bridge.ts';
import type { Env } from '../../../platform/environment.ts';
import type { Driver, Host, Launch } from '../provider.ts';
import { MCP_PROGRAM } from './mcp.ts';
import type { Tools } from './tool-calls.ts';

/** Tells the bridge about its launch. The prompt goes this way too, so that it needs no keys and no argument. */
export function bridgeEnv({ profile, signals, prompt, model, conversation, memo, api, writeFile }: Launch): Env {
  const launch: BridgeLaunch = {
    profile,
    signals,
    mcp: MCP_PROGRAM,
    prompt,
    model,
    conversation,
    backfill: conversation !== undefined && conversation !== memo.conversation,
    api: api && { protocol: api.protocol, baseUrl: api.baseUrl },
  };
  return { SKERRY_BRIDGE: writeFile('bridge.json', JSON.stringify(launch)), ...(api && { SKERRY_API_KEY: api.key }) };
}

export function driveBridge(host: Host, tools: Tools): Driver {
  const approvedRuns = new Set<string>();
  /** Answers the poll that is waiting. */
  let give: ((order?: Order) => void) | undefined;
  let owesInterrupt = false;

  function take(report: Report) {
    switch (report.type) {
      case 'conversation':
        return host.remember({ conversation: report.id, transcript: report.transcript });
      case 'happened':
        return host.transcribe([report.happening]);
      case 'usage':
        return host.reportUsage(report.usage);
      case 'called':
        if (host.memo().transcript === undefined) host.transcribe([tools.happeningOf(report.call.id, report.call)]);
        return report.past ? undefined : host.report({ type: 'working', step: tools.stepOf(report.call) });
      case 'allowed':
        return tools.runsSkerry(report.call) && approvedRuns.add(report.call.id);
      case 'returned':
        return approvedRuns.delete(report.id);
      case 'turnEnded':
      case 'turnFailed':
      case 'limited':
      case 'atPrompt':
        approvedRuns.clear();
        owesInterrupt = false;
        return host.report(report);
      case 'ready':
      case 'prompted':
      case 'working':
      case 'dialog':
        return host.report(report);
    }
  }

  /** Batches come one at a time, so only the last can come again. */
  function takeAll(reports: unknown[], key?: string) {
    if (key !== undefined && key === host.memo().lastReports) return;
    for (const report of reports.map((each) => Report.safeParse(each).data)) if (report) take(report);
    host.remember({ lastReports: key });
  }

  function poll(signal: AbortSignal) {
    give?.();
    return new Promise<Order | undefined>((resolve) => {
      function answer(order?: Order) {
        if (give === answer) give = undefined;
        resolve(order);
      }
      give = answer;
      signal.addEventListener('abort', () => answer());
      if (signal.aborted) answer();
      else if (owesInterrupt) interrupt();
    });
  }

  function interrupt() {
    owesInterrupt = give === undefined;
    give?.({ type: 'interrupt' });
  }

  return {
    keyless: true,
    async receive(payload, hook): Promise<BridgeReply> {
      const message = BridgeMessage.safeParse(payload).data;
      switch (message?.bridge) {
        case 'reports':
          takeAll(message.reports, hook.key);
          return {};
        case 'gate': {
          const { refusal } = await host.permit({ ...tools.describe(message.call, host.cwd), stage: 'gate' }, hook);
          return { passed: !refusal, refusal: refusal?.message };
        }
        case 'approval': {
          const { refusal } = await host.permit({ ...tools.describe(message.call, host.cwd), stage: 'prompt' }, hook);
          return { answers: [refusal ? 'deny' : 'allow'] };
        }
        case 'questions':
          return { answers: await host.ask(message.questions, hook) };
        case 'poll':
          return { order: await poll(hook.signal) };
        case undefined:
          return {};
      }
    },
    isAtDialog: () => false,
    isAtPrompt: () => give !== undefined,
    deliver: async (text) => give?.({ type: 'deliver', text }),
    interrupt: async () => interrupt(),
    isApprovedRun: () => approvedRuns.size > 0,
    close: () => give?.(),
  };
}
