/** The DevTools protocol to one tab, whether it travels over our browser's pipe or through the extension. */
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping';
import type { CdpMessage } from '../../contract/browser-connector.ts';
import { SkerryError } from '../../contract/errors.ts';
import { createTopic } from '../../kernel/topic.ts';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

const GONE = 'The tab or its browser has gone. Try again.';

/** `closed` is a tab's proper end. One that is `lost` went with its browser, or with the link to that. */
export type Ending = 'closed' | 'lost';

export function createWire(targetId: string, write: (message: CdpMessage) => void, close: () => void) {
  const waiting = new Map<number, (reply: CdpMessage) => void>();
  const events = createTopic<CdpMessage>();
  const endings = createTopic<Ending>();
  const gone = { error: { message: GONE } };
  let ending: Ending | undefined;
  let lastId = 0;

  /** The reply is given at once, so that it keeps its place among the events. */
  function post(message: CdpMessage, onReply: (reply: CdpMessage) => void) {
    if (ending) return onReply(gone);
    waiting.set(++lastId, onReply);
    write({ ...message, id: lastId });
  }

  function send<Method extends keyof Commands>(
    method: Method,
    params?: Commands[Method]['paramsType'][0],
    sessionId?: string,
  ) {
    return new Promise<Commands[Method]['returnType']>((resolve, reject) =>
      post({ method, params: params ?? {}, sessionId }, ({ result, error }) =>
        error
          ? reject(ending ? new SkerryError('UNAVAILABLE', GONE) : new Error(error.message))
          : resolve(result as Commands[Method]['returnType']),
      ),
    );
  }

  return {
    targetId,
    post,
    send,
    close,
    /** For a command whose failure means only that the tab has moved on. */
    tell: (...command: Parameters<typeof send>) => void send(...command).catch(() => undefined),
    onEvent: events.subscribe,
    on: <Method extends keyof Events>(
      method: Method,
      listener: (params: Events[Method][0], sessionId?: string) => void,
    ) =>
      events.subscribe(
        (event) => event.method === method && listener(event.params as Events[Method][0], event.sessionId),
      ),
    onEnd: endings.subscribe,
    ending: () => ending,

    /** These two are for whoever carries it. */
    receive(message: CdpMessage) {
      if (message.id === undefined) return events.publish(message);
      waiting.get(message.id)?.(message);
      waiting.delete(message.id);
    },
    end(how: Ending) {
      if (ending) return;
      endings.publish((ending = how));
      for (const onReply of waiting.values()) onReply(gone);
      waiting.clear();
    },
  };
}

export type Wire = ReturnType<typeof createWire>;
