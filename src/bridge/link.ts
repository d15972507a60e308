/** A bridge's line to the daemon: reports go out in order and once each, and orders come back. */
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { askGate } from '../client/gate.ts';
import { post } from '../client/http.ts';
import type { BridgeCall, BridgeLaunch, BridgeMessage, BridgeReply, Report } from '../contract/bridge.ts';
import { messageOf, SkerryError } from '../contract/errors.ts';
import { HOOK_KEY_HEADER, routes } from '../contract/routes.ts';
import type { Happening } from '../contract/transcript.ts';

const RETRY_MS = 500;

/** A long history goes in parts, each well under the hook route's limit. */
const MAX_BATCH = 100;

/** `deliver` may take as long as the turn does. */
type Cli = { deliver(text: string): Promise<unknown>; interrupt(): Promise<unknown> };

function createLink(launch: BridgeLaunch) {
  const { SKERRY_URL: url = '', SKERRY_TOKEN: token = '' } = process.env;
  const outbox: Report[] = [];
  const inOrder = pLimit(1);
  let cli: Cli | undefined;

  /** Keeps trying, under one key, for as long as the daemon is away. Resolves to nothing if refused or aborted. */
  async function send(message: BridgeMessage, signal?: AbortSignal) {
    const options = { headers: { [HOOK_KEY_HEADER]: randomUUID() }, signal };
    while (launch.signals && !signal?.aborted) {
      try {
        return (await post({ url, token }, routes.hook, () => JSON.stringify(message), options)) as BridgeReply;
      } catch (error) {
        if (signal?.aborted || (error instanceof SkerryError && error.code !== 'UNAVAILABLE')) break;
        await sleep(RETRY_MS);
      }
    }
    return undefined;
  }

  /** Resolves once the daemon has every report made so far. */
  const flush = () =>
    inOrder(async () => {
      while (outbox.length > 0) await send({ bridge: 'reports', reports: outbox.splice(0, MAX_BATCH) });
    });

  function report(...reports: Report[]) {
    outbox.push(...reports);
    void flush();
  }

  function deliver(text: string) {
    report({ type: 'prompted' });
    cli?.deliver(text).catch((error: unknown) => report({ type: 'turnFailed', error: messageOf(error) }));
  }

  /** A poll follows every earlier report, so the daemon never takes a delivered message for a lost one. */
  async function takeOrders() {
    while (launch.signals) {
      await flush();
      const order = (await send({ bridge: 'poll' }))?.order;
      if (order?.type === 'deliver') deliver(order.text);
      else if (order?.type === 'interrupt') cli?.interrupt().catch(() => undefined);
      else await sleep(RETRY_MS);
    }
  }

  return {
    launch,
    mcp: { ...launch.mcp, env: { SKERRY_URL: url, SKERRY_TOKEN: token } },
    report,
    flush,
    transcribe: (happening: Happening) => report({ type: 'happened', happening }),
    gate: async (call: BridgeCall, turn?: AbortSignal) =>
      (await askGate({ url, token }, JSON.stringify({ bridge: 'gate', call }), randomUUID(), turn)) as BridgeReply,
    /** Stays unsettled unless the person answers in Skerry, since the CLI's own prompt may still be answered. */
    ask: (message: Extract<BridgeMessage, { bridge: 'approval' | 'questions' }>, signal: AbortSignal) =>
      new Promise<string[]>((resolve) => {
        void flush()
          .then(() => send(message, signal))
          .then((reply) => reply?.answers && resolve(reply.answers));
      }),
    /** Called again when the CLI has reloaded its plugins. */
    serve(next: Cli) {
      const isFirst = cli === undefined;
      cli = next;
      report({ type: 'ready' });
      if (!isFirst) return;
      if (launch.prompt !== undefined) deliver(launch.prompt);
      void takeOrders();
    },
  };
}

export type Link = ReturnType<typeof createLink>;

/**
 * The process's one link, which outlasts a reload of the bridge. Its variable is taken out of the environment,
 * so a CLI that the agent runs gets no link, and cannot speak for the agent.
 */
export function openLink() {
  const shared = globalThis as { skerryLink?: Link };
  const path = process.env.SKERRY_BRIDGE;
  delete process.env.SKERRY_BRIDGE;
  if (path) shared.skerryLink ??= createLink(JSON.parse(readFileSync(path, 'utf8')) as BridgeLaunch);
  return shared.skerryLink;
}
