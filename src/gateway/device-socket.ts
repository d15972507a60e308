/** One device's connection: the handshake, its greeting, and then a view's frames, narrowed to its grants. */
import { EventEmitter } from 'node:events';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import { createChannel, PULSE_MS, type Channel, type Verdict } from '../contract/device-channel.ts';
import { opens, type Grant } from '../contract/device-grants.ts';
import { respond } from '../contract/device-noise.ts';
import { failureOf, SkerryError } from '../contract/errors.ts';
import type { Event } from '../contract/event.ts';
import type { Identity } from '../kernel/callers.ts';
import type { DeviceDoor } from '../kernel/device-door.ts';
import { perSecond } from '../kernel/rate.ts';
import type { Backend } from './backend.ts';
import { serveView } from './view-socket.ts';

const GREETING_MS = 5000;
const MAX_GREETING_BYTES = 1024;

/** Far above a long message, a fast typist, and the waits of an open chat. */
const MAX_TEXT_BYTES = 1024 * 1024;
const FRAMES_PER_SECOND = 200;
const MAX_OPEN_CALLS = 32;

const Greeting = z.union([
  z.object({ token: z.string() }),
  z.object({ code: z.string(), name: z.string().trim().min(1).max(60) }),
]);

type State = ReturnType<Backend['state']>;

/** The part of the workspace that a device is sent. The phone's page reads no other. */
function stateFor(grants: Grant[], state: State) {
  const { seq, stopped, userHome, notice } = state;
  const lists = (['items', 'agents', 'terminals', 'projects'] as const).map(
    (name) => [name, opens(grants, 'lists', name) ? state[name] : []] as const,
  );
  return { seq, stopped, userHome, notice, ...Object.fromEntries(lists) } as State;
}

function narrowed(backend: Backend, grants: Grant[]): Backend {
  const { events } = backend;
  const isOpen = ({ type }: Event) => opens(grants, 'events', type);
  let calls = 0;
  return {
    ...backend,
    state: () => stateFor(grants, backend.state()),
    events: {
      ...events,
      // Events do not make up for a change of grants, so a device always starts from the whole state.
      reaches: () => false,
      subscribe: (listener) => events.subscribe((event) => isOpen(event) && listener(event)),
    },
    async dispatch(...call) {
      if (calls >= MAX_OPEN_CALLS)
        throw new SkerryError('BUSY', `${MAX_OPEN_CALLS} calls are under way. Wait for them.`);
      calls++;
      return backend.dispatch(...call).finally(() => calls--);
    },
  };
}

export function serveDevice(socket: WebSocket, door: DeviceDoor, backend: Backend) {
  const left = new AbortController();
  const frames = new EventEmitter();
  const maySend = perSecond(FRAMES_PER_SECOND);
  let channel: Channel | undefined;
  let stage: 'greeting' | 'waiting' | 'admitted' = 'greeting';

  function cut() {
    socket.removeAllListeners('message').terminate();
    left.abort();
  }

  let silence = setTimeout(cut, GREETING_MS);
  const pulse = setInterval(() => channel?.send(''), PULSE_MS);

  async function greet({ digits, send }: Channel, greeting: z.infer<typeof Greeting>) {
    const tell = (verdict: Verdict) => send(JSON.stringify(verdict));
    stage = 'waiting';
    clearTimeout(silence);
    silence = setTimeout(cut, 3 * PULSE_MS);
    try {
      const { signal } = left;
      const { id, welcome } = await door.admit(greeting, { digits, signal, onAsking: () => tell({ type: 'asking' }) });
      if (signal.aborted) return;
      const { name, grants } = welcome;
      const identity: Identity = { caller: { kind: 'person', device: { id, name, grants } }, owner: id };
      signal.addEventListener('abort', backend.callers.onRevoked(id, cut));
      tell(welcome);
      stage = 'admitted';
      const view = {
        on: frames.on.bind(frames),
        send,
        close: cut,
        terminate: cut,
        get bufferedAmount() {
          return socket.bufferedAmount;
        },
      };
      serveView(view, () => identity, identity, narrowed(backend, grants));
    } catch (error) {
      const { code, message: reason } = failureOf(error);
      if (code === 'UNAUTHORIZED') tell({ type: 'refused', reason });
      else if (!left.signal.aborted) backend.log.error('A device could not be admitted', error);
      socket.close();
    }
  }

  function onMessage(sealed: Buffer) {
    if (!maySend()) return cut();
    if (!channel) {
      const { reply, keys } = respond(door.secretKey, sealed);
      channel = createChannel(keys, (bytes) => socket.send(bytes));
      return socket.send(reply);
    }
    const text = channel.receive(sealed, stage === 'admitted' ? MAX_TEXT_BYTES : MAX_GREETING_BYTES);
    if (stage !== 'greeting') silence.refresh();
    if (text && stage === 'greeting') void greet(channel, Greeting.parse(JSON.parse(text)));
    else if (text) frames.emit('message', Buffer.from(text), false);
  }

  left.signal.addEventListener('abort', () => {
    clearTimeout(silence);
    clearInterval(pulse);
    frames.emit('close');
  });
  socket.on('close', cut).on('error', cut);
  socket.on('ping', () => maySend() || cut());
  socket.on('message', (sealed: Buffer) => {
    try {
      onMessage(sealed);
    } catch {
      // Whoever cannot make a good frame is told nothing of why.
      cut();
    }
  });
}
