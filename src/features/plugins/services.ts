/** Keeps each enabled and trusted plugin's service running, and stops one that keeps failing. */
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { z } from 'zod';
import { messageOf, SkerryError } from '../../contract/errors.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { createTopic, waitFor } from '../../kernel/topic.ts';
import { commandOf, isAlive, signalAll } from '../../platform/processes.ts';
import type { CallAs } from './calls.ts';
import { serviceCommand } from './confinement.ts';
import { hashOfFolder } from './package.ts';
import type { Process } from './process.ts';
import { isTrusted, type Records } from './records.ts';

const RETRY_DELAYS_MS = [250, 500, 1000, 2000];
const STEADY_MS = 10 * 60 * 1000;

const START_MS = 30_000;
/** One that hangs at its start holds the next up no longer than this. */
const HEAD_START_MS = 1000;
const CALL_MS = 15_000;

/** A service is asked whether it lives this often, and after each call that fails. */
const PING_EVERY_MS = 60_000;
const PING_MS = 5000;

const KEPT_LOG_CHARS = 64 * 1024;

/** `path` names an export. With `schema`, the first of `given` is checked against it first. */
export type Request = { path: string[]; given: unknown[]; schema?: object; isOptional?: boolean; timeoutMs?: number };

/** `key` is its plugin's, which changes with its files and its modules. */
type Service = { key: string; failures: number; process?: Process; isReady: boolean; timer?: NodeJS.Timeout };

export function createServices({ db, home, masker }: Kernel, records: Records, callAs: CallAs) {
  const services = new Map<string, Service>();
  const logs = new Map<string, string>();
  const changed = createTopic();
  /** One at a time, so that twenty plugins do not crowd out the daemon's first seconds. */
  const inTurn = pLimit(1);

  const log = (id: string, text: string) => void logs.set(id, ((logs.get(id) ?? '') + text).slice(-KEPT_LOG_CHARS));

  function show(id: string, changes: Parameters<Records['show']>[1]) {
    records.show(id, changes);
    changed.publish();
  }

  function onEnd(id: string, service: Service, reason: string, startedAt: number) {
    clearTimeout(service.timer);
    Object.assign(service, {
      process: undefined,
      isReady: false,
      failures: Date.now() - startedAt < STEADY_MS ? service.failures + 1 : 1,
    });
    log(id, `[The service ${reason}]\n`);
    if (services.get(id) !== service) return;
    const delayMs = RETRY_DELAYS_MS[service.failures - 1];
    if (delayMs !== undefined) service.timer = setTimeout(() => enqueue(id, service), delayMs).unref();
    const problem = `Its service ${reason}${delayMs === undefined ? `, and was stopped after ${service.failures} failures in a row` : ''}.`;
    show(id, { native: delayMs === undefined ? 'failed' : 'restarting', problem });
  }

  const ping = (process: Process, timeoutMs = PING_MS) =>
    process.request('ping', {}, timeoutMs).then(
      () => true,
      () => {
        process.end('hung');
        return false;
      },
    );

  /** Any change to its files since the consent takes that back. */
  async function isIntact(id: string) {
    const plugin = records.get(id);
    if ((await hashOfFolder(records.folderOf(plugin)).catch(() => undefined)) === plugin.trusted) return true;
    if (records.find(id)?.sha256 !== plugin.sha256) return false;
    services.delete(id);
    records.update(id, { trusted: undefined });
    show(id, { problem: 'Its files have changed since you trusted it. Update it, then trust it again.' });
    return false;
  }

  async function start(id: string, service: Service) {
    const { startProcess } = await import('./process.ts');
    if (services.get(id) !== service || !(await isIntact(id)) || services.get(id) !== service) return;
    const startedAt = Date.now();
    const process = startProcess(serviceCommand(records.get(id), records, home), {
      call: (action, input, signal) => callAs(id, action, input, signal),
      log: (text) => log(id, text),
      end: (reason) => onEnd(id, service, reason, startedAt),
    });
    service.process = process;
    void db.surely(() => records.find(id) && records.update(id, { servicePid: process.pid }));
    const answering = ping(process, START_MS).then((isReady) => {
      if (!isReady || service.process !== process) return;
      service.isReady = true;
      service.timer = setInterval(() => void ping(process), PING_EVERY_MS).unref();
      show(id, { native: 'running', problem: undefined });
    });
    await Promise.race([answering, sleep(HEAD_START_MS)]);
  }

  function enqueue(id: string, service: Service) {
    inTurn(start, id, service).catch((error: unknown) =>
      show(id, { native: 'failed', problem: `${messageOf(error)}.` }),
    );
  }

  /** Starts, stops or replaces its service, as its record now says. With `anew`, one that has failed is tried again. */
  function reconcile(id: string, anew = false) {
    const plugin = records.find(id);
    if (!plugin) logs.delete(id);
    const wanted = plugin?.enabled && plugin.manifest.service && isTrusted(plugin) ? plugin.key : undefined;
    const old = services.get(id);
    if (old?.key === wanted && !(anew && old && !old.process)) return;
    services.delete(id);
    clearTimeout(old?.timer);
    old?.process?.end('was stopped');
    if (wanted) {
      const service = { key: wanted, failures: 0, isReady: false };
      services.set(id, service);
      enqueue(id, service);
    }
    show(id, { native: wanted ? 'starting' : 'stopped', problem: undefined, badges: {} });
  }

  /** Whatever goes wrong is thrown as one error that names the plugin. */
  async function request<Reply>(id: string, { timeoutMs = CALL_MS, ...params }: Request, shape: z.ZodType<Reply>) {
    const isSettled = () =>
      ['starting', 'restarting'].includes(records.liveOf(id).native ?? '') && services.has(id) ? undefined : true;
    const refuse = (cause: string) =>
      new SkerryError('UNAVAILABLE', `The plugin ${id} failed: ${masker.mask(cause).slice(0, 1000)}.`);
    if (!services.get(id)?.isReady) await waitFor(changed.subscribe, isSettled, { timeoutMs });
    const { process, isReady } = services.get(id) ?? {};
    if (!process || !isReady) throw refuse('its service is not running. `skerry plugin list` says why');

    const reply = await process.request('run', params, timeoutMs).catch((error: unknown) => {
      void ping(process);
      throw refuse(messageOf(error).replace(/\.$/, ''));
    });
    const { data, error } = shape.safeParse(reply ?? undefined);
    if (error)
      throw refuse(
        `its answer to ${params.path.join('.')} does not fit: ${z.prettifyError(error).replaceAll(/\s+/g, ' ')}`,
      );
    return data;
  }

  // A service ends when its input closes, unless it was hung when the last daemon died.
  for (const { id, servicePid: pid } of records.all()) {
    if (pid && isAlive(pid) && commandOf(pid).includes(records.folderOf(records.get(id)))) signalAll([-pid], 'SIGKILL');
    reconcile(id);
  }

  return {
    reconcile,
    request,
    isIntact,
    /** Resolves once it runs, or has failed for the first time. */
    settled: (id: string) =>
      waitFor(changed.subscribe, () => records.liveOf(id).native !== 'starting' || !services.has(id) || undefined, {
        timeoutMs: START_MS,
      }),
    logOf: (id: string) => masker.mask(logs.get(id) ?? ''),
  };
}

export type Services = ReturnType<typeof createServices>;
