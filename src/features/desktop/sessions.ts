/** The life of each desktop's session, which the keeper holds, and the daemon's link to its worker. */
import { randomBytes } from 'node:crypto';
import type { Duplex } from 'node:stream';
import type { Caller } from '../../contract/caller.ts';
import { CHANNELS, DESKTOP_PROTOCOL, ORDERS, type WorkerCalls } from '../../contract/desktop-wire.ts';
import { failureOf, messageOf, SkerryError } from '../../contract/errors.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { createLanes } from '../../kernel/lanes.ts';
import { callsOver } from '../../platform/calls.ts';
import { poll } from '../../platform/patience.ts';
import { placeOf } from './placements.ts';
import type { Records, Row } from './records.ts';

/** A container's first start may have to unpack its image. */
const START_MS = 60_000;
const QUIT_MS = 8000;
const CALL_MS = 60_000;
const MAX_PROBLEM_CHARS = 1000;

export type Worker = { call: ReturnType<typeof callsOver<WorkerCalls>>; home: string; stream: Duplex };

/** True once the worker has answered with the channel's own letter. */
function greet(stream: Duplex, channel: string) {
  return new Promise<boolean>((resolve) => {
    const timer = setTimeout(() => stream.destroy(), START_MS).unref();
    stream.on('error', () => undefined).once('close', () => resolve(false));
    stream.once('readable', () => {
      clearTimeout(timer);
      resolve(String(stream.read(1)) === channel);
    });
    stream.write(channel);
  });
}

export function createSessions({ db, keeper, home, leases, control, log }: Kernel, records: Records) {
  const workers = new Map<string, Promise<Worker>>();
  /** A second start or stop waits for the first, and then sees what that has left. */
  const pass = createLanes();
  const order = (id: string, line: string) => keeper.request('write', { id }, Buffer.from(`${line}\n`));
  const isUp = (id: string) => records.all().some((row) => row.id === id && row.status !== 'stopped');

  function checkUp(id: string) {
    const row = records.get(id);
    if (row.status !== 'stopped') return row;
    throw new SkerryError(
      'UNAVAILABLE',
      `${id} has stopped. Start it with desktop.start and its id. ${row.problem ?? ''}`.trim(),
    );
  }

  async function open(id: string, channel: string) {
    const place = placeOf(checkUp(id), home);
    const opened = await poll(async () => {
      checkUp(id);
      const stream = await place.connect();
      return stream && ((await greet(stream, channel)) ? stream : void stream.destroy());
    }, START_MS);
    if (!opened)
      throw new SkerryError('UNAVAILABLE', `The worker of ${id} does not answer. Stop and start the desktop.`);
    return opened;
  }

  async function meet(id: string): Promise<Worker> {
    const stream = await open(id, CHANNELS.calls);
    const call = callsOver<WorkerCalls>(stream, `The worker of ${id}`, CALL_MS);
    const hello = await call('hello', {}).catch(() => void stream.destroy());
    if (!hello) return meet(id);
    if (hello.protocol !== DESKTOP_PROTOCOL) {
      stream.destroy();
      throw new SkerryError('UNAVAILABLE', `${id} was started by another version of Skerry. Stop and start it.`);
    }
    const { worker, status } = checkUp(id);
    if (worker !== hello.worker || status !== 'running')
      await db.surely(() => isUp(id) && records.update(id, { worker: hello.worker, status: 'running' }));
    if (worker !== hello.worker && worker !== undefined) leases.get(id).advance();
    // On a full disk, that may have taken long.
    if (stream.destroyed) return meet(id);
    stream.on('close', () => {
      workers.delete(id);
      if (isUp(id)) workerOf(id).catch(() => undefined);
    });
    // Stop all may have come while there was no link.
    const stop = control.stopped();
    if (stop)
      call('stopJobs', { minAgeMs: Date.now() - stop.at }).catch((error: unknown) =>
        log.error(`${id} kept its jobs`, error),
      );
    return { call, stream, home: hello.home };
  }

  function workerOf(id: string) {
    const known = workers.get(id);
    if (known) return known;
    const worker = meet(id);
    workers.set(id, worker);
    worker.catch(() => workers.delete(id));
    return worker;
  }

  /** A session prints nothing but why it failed. */
  function follow(id: string) {
    let words = '';
    return keeper.follow(id, 0, {
      output(bytes, offset) {
        words = (words + bytes.toString()).slice(-MAX_PROBLEM_CHARS);
        keeper.markHandled(id, offset + bytes.length);
      },
      exit({ exitCode }) {
        const problem = exitCode ? words.trim() || `Its session ended with ${exitCode}.` : undefined;
        void db.surely(() => isUp(id) && records.update(id, { status: 'stopped', problem }));
      },
    });
  }

  async function start(id: string, by: Caller) {
    const earlier = records.get(id);
    if (earlier.status !== 'stopped') return workerOf(id);
    if (earlier.runtime) await placeOf(earlier, home).tidy();
    // Short, since a socket's path is, and unguessable, since anyone can write to /tmp.
    const row: Row = {
      ...earlier,
      status: 'starting',
      problem: undefined,
      runtime: `/tmp/skerry-${randomBytes(9).toString('hex')}`,
    };
    const { command, env, input } = placeOf(row, home).session();
    await keeper.forget(id);
    records.save(row, by);
    try {
      const program = { file: '/bin/sh', args: ['-c', 'exec "$@" 2>&1', 'desktop', ...command], cwd: '/', env };
      await Promise.all([
        keeper.request('spawn', { id, program }),
        input && keeper.request('write', { id }, input),
        follow(id),
      ]);
      return await workerOf(id);
    } catch (error) {
      const problem = records.get(id).problem ?? messageOf(error);
      await db.surely(() => records.update(id, { status: 'stopped', problem }, by));
      await stop(id, by);
      throw new SkerryError('UNAVAILABLE', `The desktop did not start. ${problem}`);
    }
  }

  async function stop(id: string, by?: Caller) {
    const hasEnded = async () => !(await keeper.request('state', { id })).running;
    if (isUp(id)) records.update(id, { status: 'stopped' }, by);
    await order(id, ORDERS.quit).catch(() => undefined);
    if (await poll(hasEnded, QUIT_MS)) return;
    await placeOf(records.get(id), home).tidy();
    await keeper.request('end', { id });
  }

  /** After an unknown outcome, only a new worker is known to do nothing and to hold nothing down. */
  async function renewWorker(id: string) {
    if (!isUp(id)) return;
    const { worker } = records.get(id);
    await order(id, ORDERS.newWorker);
    const isNew = async () => (await workerOf(id)) && records.get(id).worker !== worker;
    if (!(await poll(isNew, START_MS)))
      throw new SkerryError('UNAVAILABLE', `${id} got no new worker. Stop and start it.`);
  }

  /** For a call that changes nothing, so that a lost answer leaves nothing unknown. */
  const ask =
    (id: string): Worker['call'] =>
    async (name, input, options) =>
      (await workerOf(id)).call(name, input, options).catch((error: unknown) => {
        const { code, message } = failureOf(error);
        throw code === 'OUTCOME_UNKNOWN' ? new SkerryError('UNAVAILABLE', `${message} Try again.`) : error;
      });

  const register = (id: string) =>
    leases.register(id, {
      noun: 'desktop',
      letGo: async () => void (isUp(id) && (await ask(id)('letGo', {}))),
      reset: () => renewWorker(id),
    });

  return {
    workerOf,
    ask,
    register,
    picture: (id: string) => open(id, CHANNELS.picture),
    start: (id: string, by: Caller) => pass(id, () => start(id, by)),
    stop: (id: string, by: Caller) => pass(id, () => stop(id, by)),
    remove: (id: string, by: Caller) =>
      pass(id, async () => {
        await stop(id, by);
        const place = placeOf(records.get(id), home);
        await place.tidy();
        await place.erase();
        await keeper.forget(id);
        leases.get(id).remove();
        records.remove(id, by);
      }),
    /** At boot. After a reboot or a quit, a desktop stays stopped, since its apps are gone. */
    async reconcile({ id, status }: Row) {
      register(id);
      const { running } = await keeper.request('state', { id });
      if (status === 'stopped') return void (running && order(id, ORDERS.quit).catch(() => undefined));
      if (!running) {
        void pass(id, placeOf(records.get(id), home).tidy).catch(() => undefined);
        return records.update(id, { status: 'stopped' });
      }
      await follow(id);
      workerOf(id).catch((error: unknown) => log.error(`${id} cannot be reached`, error));
    },
  };
}
