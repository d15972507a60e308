/** Skerry's extension for Pi. Pi has no prompts of its own, so this also asks before each tool that does not just read. */
import type { BridgeLaunch, Report } from '../../contract/bridge.ts';
import { MAX_WAIT_MS } from '../../contract/limits.ts';
import { DENIED } from '../../contract/refusals.ts';
import { visible } from '../../contract/visible.ts';
import { beforeTool, isAllowed } from '../gate.ts';
import { openLink, type Link } from '../link.ts';
import type { Context, Events, Message, Pi } from './api.ts';

/** Skerry asks about its own tools itself. */
const UNASKED = /^(?:read|grep|find|ls|tool_search|mcp__skerry__\w+)$/;
const CHANGES = new Set(['bash', 'powershell', 'edit', 'write']);

const APIS: Record<string, string> = {
  anthropic: 'anthropic-messages',
  'openai-chat': 'openai-completions',
  'openai-responses': 'openai-responses',
};

/** Pi wants figures that an endpoint does not tell, and these are its own defaults. */
const providerFor = ({ protocol, baseUrl }: NonNullable<BridgeLaunch['api']>, id?: string) => ({
  api: APIS[protocol],
  baseUrl,
  apiKey: '$SKERRY_API_KEY',
  models: [
    {
      id,
      name: id,
      reasoning: false,
      input: ['text'],
      contextWindow: 128_000,
      maxTokens: 16_384,
      cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    },
  ],
});

function endOf(last: Message | undefined, aborted?: boolean): Report {
  if (aborted || !last || last.stopReason === 'aborted') return { type: 'atPrompt' };
  const { content = '', errorMessage: error = 'The request to the model failed' } = last;
  if (last.stopReason === 'error')
    return /^429\b|usage limit/i.test(error) ? { type: 'limited' } : { type: 'turnFailed', error };
  return { type: 'turnEnded', reply: typeof content === 'string' ? content : content.map(({ text }) => text).join('') };
}

function usageOf(context: Context): Report {
  const used = context.sessionManager.getEntries().flatMap(({ message }) => message?.usage ?? []);
  const usage = {
    tokens: used.reduce((sum, { totalTokens }) => sum + totalTokens, 0),
    // A model with no price is counted as free.
    costUsd: used.reduce((sum, { cost }) => sum + cost.total, 0) || undefined,
    contextPercent: context.getContextUsage()?.percent ?? undefined,
  };
  return { type: 'usage', usage };
}

function attend(pi: Pi, link: Link) {
  let last: Message | undefined;
  let asking = 0;
  let isAtOtherDialog = false;

  async function refusalOf({ toolCallId: id, toolName: name, input }: Events['tool_call'], context: Context) {
    const call = { id, name, input };
    link.report({ type: 'called', call });
    const refusal = await beforeTool(link, call, { changes: CHANGES.has(name), turn: context.signal });
    if (refusal !== undefined || UNASKED.test(name)) return refusal;

    const shown = name === 'bash' ? String(input.command) : JSON.stringify(input, undefined, 2);
    const askHere = (signal: AbortSignal) => context.ui.confirm(`Allow ${name}?`, visible(shown), { signal });
    asking++;
    return (await isAllowed(link, call, askHere, context.signal).finally(() => asking--)) ? undefined : DENIED;
  }

  pi.on('session_start', (_, context) => {
    const { sessionManager: session } = context;
    link.report({ type: 'conversation', id: session.getSessionId(), transcript: session.getSessionFile() });
    link.serve({
      async deliver(text) {
        // Pi would start no turn, and so end none.
        if (!context.model || !context.modelRegistry.hasConfiguredAuth(context.model))
          throw new Error('Pi has no model to use. Run /login in its terminal, then send the message again.');
        pi.sendUserMessage(text, { deliverAs: 'followUp' });
      },
      interrupt: async () => context.abort(),
    });
  });
  pi.on('agent_start', () => link.report({ type: 'prompted' }));
  pi.on('agent_end', ({ messages }) => void (last = messages.findLast(({ role }) => role === 'assistant')));
  pi.on('agent_settled', ({ aborted }, context) => link.report(usageOf(context), endOf(last, aborted)));
  pi.on('tool_call', async (event, context) => {
    const reason = await refusalOf(event, context);
    return reason === undefined ? undefined : { block: true, reason };
  });
  pi.on('tool_result', ({ toolCallId }) => link.report({ type: 'returned', id: toolCallId }));
  pi.on('ui_prompt_start', () => {
    isAtOtherDialog = asking === 0;
    if (isAtOtherDialog) link.report({ type: 'dialog', reason: 'An extension has opened a dialog in its terminal' });
  });
  pi.on('ui_prompt_end', (_, context) => {
    if (isAtOtherDialog) link.report({ type: context.isIdle() ? 'atPrompt' : 'working' });
    isAtOtherDialog = false;
  });
}

export default function skerry(pi: Pi) {
  const link = openLink();
  if (!link) return;
  const { api, model } = link.launch;
  if (api) pi.registerProvider('skerry', providerFor(api, model));
  pi.registerMcpServer('skerry', { ...link.mcp, exposure: 'direct', timeout: MAX_WAIT_MS / 1000 });
  attend(pi, link);
}
