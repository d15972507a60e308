import type { Duplex } from 'node:stream';
import { failureOf, SkerryError } from '../contract/errors.ts';
import type { KeeperInput, KeeperOutput, KeeperRequests, ToKeeper } from '../contract/keeper.ts';
import type { Log } from '../platform/log.ts';
import { readFrames, sendFrame } from '../platform/wire.ts';
import type { Send } from './child.ts';
import type { Children } from './children.ts';

type Reply<Name extends keyof KeeperRequests> = (KeeperOutput<Name> & { body?: Uint8Array }) | void;

type Handlers = {
  [Name in keyof KeeperRequests]: (input: KeeperInput<Name>, body: Buffer) => Reply<Name> | Promise<Reply<Name>>;
};

export type Lifecycle = Pick<Handlers, 'ready' | 'refuse' | 'restart' | 'quit'>;

/** Serves one daemon until its wire closes. */
export function serveDaemon(wire: Duplex, children: Children, lifecycle: Lifecycle, log: Log) {
  /** The frames of one moment leave in one system call. */
  const send: Send = (frame, body) => {
    if (!wire.writable) return;
    if (!wire.writableCorked) {
      wire.cork();
      process.nextTick(() => wire.uncork());
    }
    sendFrame(wire, frame, body);
  };

  const handlers: Handlers = {
    ...lifecycle,
    history: ({ onDisk }) => void (children.shared.onDisk = onDisk),
    spawn({ id, program }, preamble) {
      children.get(id).spawn(program, preamble, log);
      return children.get(id).state();
    },
    state: ({ id }) => children.get(id).state(),
    environment: ({ id }) => ({ env: children.find(id)?.env }),
    follow: ({ id, offset }) => children.get(id).follow(send, offset),
    read({ id, offset, length }) {
      const { bytes, ...range } = children.get(id).output.read(offset, length);
      return { ...range, body: bytes };
    },
    write: ({ id }, bytes) => children.get(id).write(bytes),
    resize: ({ id, size }) => children.find(id)?.resize(size),
    end: ({ id }) => children.find(id)?.end(),
    forget: ({ id }) => children.forget(id),
    retain: ({ ids }) => children.retain(ids),
    memorize: ({ id }, memo) => children.find(id)?.output.memorize(memo),
    recall: ({ id }) => ({ body: children.get(id).output.recall() }),
    trace: ({ pid }) => children.trace(pid),
  };

  async function answer({ seq, name, input }: Extract<ToKeeper, { type: 'request' }>, bytes: Buffer) {
    try {
      if (!Object.hasOwn(handlers, name)) {
        throw new SkerryError(
          'UNAVAILABLE',
          'This needs a newer keeper. When no agent is busy, run `skerry quit`, then `skerry start`.',
        );
      }
      const handler = handlers[name] as (input: object, body: Buffer) => Promise<{ body?: Uint8Array } | undefined>;
      const { body, ...output } = (await handler(input, bytes)) ?? {};
      send({ type: 'reply', seq, output }, body);
    } catch (error) {
      if (!(error instanceof SkerryError)) log.error(`The request ${name} failed`, error);
      send({ type: 'failure', seq, failure: failureOf(error) });
    }
  }

  const onChunk = readFrames((header, body) => {
    const frame = header as ToKeeper;
    if (frame.type === 'handled') children.find(frame.id)?.markHandled(frame.offset);
    else if (frame.type === 'keys') children.find(frame.id)?.offer(body);
    else void answer(frame, body);
  });
  // A daemon that is killed resets the wire; its exit is what gets reported.
  wire.on('data', onChunk).on('error', () => undefined);
  return send;
}
