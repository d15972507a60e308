/** Telemetry, to a hub that the person names. It reads the event log from a stored place, so it has no queue. */
import { hostname } from 'node:os';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { z } from 'zod';
import { messageOf, SkerryError } from '../../contract/errors.ts';
import { hubRoutes } from '../../contract/hub.ts';
import { MAX_LABEL_CHARS, MAX_SEGMENT_EVENTS, type Segment } from '../../contract/telemetry.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Dispatch } from '../../kernel/pipeline.ts';
import { readBuild } from '../../platform/installation.ts';
import { askHub, type Hubs } from '../relay/index.ts';
import { createFrames } from './frames.ts';
import { traceOf } from './trace.ts';

const SEND_EVERY_MS = 15_000;

type Consent = { hub: string; frames: number; sentSeq: number };

export function startTelemetry(kernel: Kernel, hubs: Hubs, dispatch: Dispatch) {
  const { db, events, masker } = kernel;
  const consent = () => db.get<Consent>('SELECT * FROM telemetry');
  const label = (text: string) => masker.mask(text).slice(0, MAX_LABEL_CHARS);
  let session: ReturnType<typeof begin> | undefined;

  /** One consent's work. Ending it cuts off an upload that is under way. */
  function begin({ hub, frames }: Consent) {
    const controller = new AbortController();
    const { signal } = controller;
    const upload = (path: string, body: Uint8Array<ArrayBuffer>) =>
      askHub(hub, path, z.object({}), { pass: hubs.passOf(hub), body, signal });
    const sendFrames = frames ? createFrames(kernel, dispatch, upload, signal) : undefined;
    const daemon = { name: label(hostname()), version: readBuild()?.version ?? '', platform: process.platform };
    let round: Promise<void> | undefined;
    let problem: string | undefined;

    async function sendAll() {
      for (const until = events.latest(); ;) {
        signal.throwIfAborted();
        const batch = events.after(consent()?.sentSeq ?? until, MAX_SEGMENT_EVENTS);
        const last = batch.at(-1)?.seq;
        if (last === undefined) break;
        const segment: Segment = { daemon, events: batch.map((event) => traceOf(event, label)) };
        await upload(hubRoutes.segment, await promisify(gzip)(JSON.stringify(segment)));
        if (!signal.aborted) db.run('UPDATE telemetry SET sentSeq = ?', last);
        if (last >= until) break;
      }
      await sendFrames?.();
    }

    const send = () =>
      (round ??= sendAll()
        .then(
          () => void (problem = undefined),
          (error: unknown) => void (problem = messageOf(error)),
        )
        .finally(() => (round = undefined)));
    const timer = setInterval(() => void send(), SEND_EVERY_MS);

    return {
      problem: () => problem,
      /** A round that is under way may have missed the newest events. */
      async sendNow() {
        await round;
        await send();
      },
      end() {
        clearInterval(timer);
        controller.abort();
      },
    };
  }

  function follow() {
    const given = consent();
    session?.end();
    session = given && begin(given);
  }
  follow();

  function status() {
    const { hub, frames, sentSeq = events.latest() } = consent() ?? {};
    const dashboard = hub && hub + hubRoutes.dashboard;
    return { hub, frames: Boolean(frames), unsent: events.latest() - sentSeq, dashboard, problem: session?.problem() };
  }

  const handlers: Handlers<'telemetry'> = {
    async 'telemetry.start'({ hub, frames, ...keys }) {
      await hubs.enrol(hub, keys);
      const before = consent();
      db.put('telemetry', {
        id: 1,
        hub,
        frames: Number(frames),
        sentSeq: before?.hub === hub ? before.sentSeq : events.latest(),
      });
      follow();
      return status();
    },
    async 'telemetry.send'() {
      if (!session) throw new SkerryError('BAD_REQUEST', 'Telemetry is off. `skerry telemetry start URL` turns it on.');
      await session.sendNow();
      const { problem, ...sent } = status();
      if (problem) throw new SkerryError('UNAVAILABLE', problem);
      return sent;
    },
    'telemetry.stop'() {
      db.durably(() => db.run('DELETE FROM telemetry'));
      follow();
      return status();
    },
    'telemetry.status': status,
  };
  return { handlers };
}
