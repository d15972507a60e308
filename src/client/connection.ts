/** A view's connection: typed calls, and a mirror of the workspace that resumes by itself. */
import { SkerryError } from '../contract/errors.ts';
import type { Event } from '../contract/event.ts';
import { routes } from '../contract/routes.ts';
import type { DaemonFrame, ViewFrame } from '../contract/socket-frames.ts';
import type { Call } from './call.ts';
import { applyEvent, type Workspace } from './mirror.ts';
import { reconnectingSocket, type Reach, type Transport } from './reconnecting-socket.ts';

/** A call made while offline waits this long. Much later, the person would no longer expect its effect. */
const OFFLINE_PATIENCE_MS = 10_000;

type Pending = {
  frame: ViewFrame;
  resolve(output: unknown): void;
  reject(error: unknown): void;
  /** Set until the call has been sent. */
  patience?: ReturnType<typeof setTimeout>;
};

export type ConnectionListener = {
  onWorkspace(workspace: Workspace): void;
  /** For news that leaves no mark on the workspace. */
  onEvent?(event: Event): void;
  onReach(reach: Reach): void;
  /** The daemon that came back is of another build than this page. */
  onUpgrade(): void;
};

export function connect(transport: Transport, listener: ConnectionListener) {
  const pending = new Map<number, Pending>();
  let workspace: Workspace | undefined;
  let build: string | undefined;
  let lastId = 0;

  const send = (frame: ViewFrame) => socket.send(JSON.stringify(frame));

  function take(id: number) {
    const call = pending.get(id);
    pending.delete(id);
    clearTimeout(call?.patience);
    return call;
  }

  function onFrame(frame: DaemonFrame) {
    switch (frame.type) {
      case 'hello':
        build ??= frame.build;
        return build === frame.build ? undefined : listener.onUpgrade();
      case 'reply':
        return take(frame.id)?.resolve(frame.output);
      case 'failure':
        return take(frame.id)?.reject(SkerryError.from(frame.failure));
      case 'state':
        workspace = frame.state;
        return listener.onWorkspace(workspace);
      case 'events':
        workspace &&= frame.events.reduce(applyEvent, workspace);
        if (workspace) listener.onWorkspace(workspace);
        return frame.events.forEach((event) => listener.onEvent?.(event));
    }
  }

  function onReach(reach: Reach) {
    if (reach === 'online') send({ type: 'follow', since: workspace?.seq });
    for (const [id, call] of pending) {
      if (reach === 'online') {
        clearTimeout(call.patience);
        call.patience = undefined;
        send(call.frame);
      } else if (call.patience === undefined || reach === 'refused') {
        // Repeating it could do it twice, and the mirror will show whether it happened.
        take(id)?.reject(
          new SkerryError(
            'OUTCOME_UNKNOWN',
            'The connection to Skerry broke during this. Check whether it took effect.',
          ),
        );
      }
    }
    listener.onReach(reach);
  }

  const socket = reconnectingSocket(transport, routes.socket, {
    onReach,
    onMessage: (data) => onFrame(JSON.parse(data as string) as DaemonFrame),
  });

  const call: Call = (action, input, signal) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const id = ++lastId;
      const frame = { type: 'call', id, action, input } as const;
      const giveUp = () =>
        take(id)?.reject(
          new SkerryError('UNAVAILABLE', 'Skerry cannot be reached, so nothing was done. Run `skerry start`.'),
        );
      pending.set(id, {
        frame,
        resolve,
        reject,
        patience: send(frame) ? undefined : setTimeout(giveUp, OFFLINE_PATIENCE_MS),
      });
      signal?.addEventListener('abort', () => {
        if (pending.has(id)) send({ type: 'cancel', id });
        take(id)?.reject(signal.reason);
      });
    });

  return { call, close: () => socket.close() };
}
