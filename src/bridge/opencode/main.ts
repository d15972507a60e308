/** Skerry's plugin for OpenCode. */
import { beforeTool } from '../gate.ts';
import { openLink, type Link } from '../link.ts';
import { serverOf, type Client, type Event, type Prompt, type Server } from './api.ts';
import { createConversation } from './conversation.ts';
import { createRequests } from './requests.ts';

const CHANGES = new Set(['bash', 'edit', 'write', 'multiedit', 'patch', 'apply_patch']);

/** A request may have been answered in the terminal a moment before. */
const ignore = () => undefined;

/** The rules that the launch adds end in `**`. The last match counts, so the person's own go after them. */
function yieldToOwnRules(config: { permission?: Record<string, unknown> }) {
  const rules = Object.entries(config.permission ?? {});
  config.permission = Object.fromEntries([...rules.filter(([name]) => name.endsWith('**')), ...rules]);
}

function hooksFor(link: Link, server: Server) {
  const conversation = createConversation(link, server);
  const requests = createRequests(link, server);

  function onEvent({ type, properties }: Event) {
    switch (type) {
      case 'session.created':
      case 'session.updated':
        return conversation.onSession(properties.info);
      case 'session.status':
        if (!conversation.isCurrent(properties.sessionID)) return undefined;
        if (properties.status.type === 'idle') requests.onTurnEnded();
        return conversation.onStatus(properties.status);
      case 'session.error':
        return (
          properties.error && conversation.isCurrent(properties.sessionID) && conversation.onError(properties.error)
        );
      case 'message.part.updated':
        return conversation.isCurrent(properties.part.sessionID) && conversation.onPart(properties.part);
      case 'permission.asked':
        conversation.show();
        return requests.permit(properties).catch(ignore);
      case 'question.asked':
        return requests.answer(properties).catch(ignore);
      case 'permission.replied':
      case 'question.replied':
      case 'question.rejected':
        return requests.close(properties.requestID, properties.reply !== 'reject');
      default:
        return undefined;
    }
  }

  // OpenCode answers no call until its plugins have loaded, so this is not waited for.
  const history = link.launch.backfill ? conversation.backfill() : server.get('/path');
  link.launch.backfill = false;
  void history.catch(ignore).then(() => link.serve(conversation));

  return {
    config: async (config: object) => yieldToOwnRules(config),
    event: async ({ event }: { event: Event }) => void onEvent(event),
    'chat.message': async (_: unknown, prompt: Prompt) => conversation.onPrompt(prompt),
    async 'tool.execute.before'(
      { tool, sessionID, callID }: { tool: string; sessionID: string; callID: string },
      { args }: { args: Record<string, unknown> },
    ) {
      const call = { id: callID, name: tool, input: args };
      if (conversation.isCurrent(sessionID)) link.report({ type: 'called', call });
      const refusal = await beforeTool(link, call, { changes: CHANGES.has(tool), turn: requests.turn() });
      if (refusal !== undefined) throw new Error(refusal);
      requests.onCall(call);
    },
    async 'tool.execute.after'({ callID }: { callID: string }) {
      requests.onReturn(callID);
      link.report({ type: 'returned', id: callID });
    },
  };
}

export default async function skerry({ client }: { client: Client }) {
  const link = openLink();
  return link ? hooksFor(link, serverOf(client)) : {};
}
