/**
 * Between the daemon and a bridge: Skerry's own code in, or in front of, an agent CLI. The bridge always calls,
 * at the hook route, so nothing listens on its side. Bridges import only types from here.
 */
import { z } from 'zod';
import type { Profile } from './caller.ts';
import { Question } from './inbox.ts';
import type { ApiProtocol } from './provider.ts';
import { Happening } from './transcript.ts';
import { Usage } from './usage.ts';

/** In the file that SKERRY_BRIDGE names. */
export type BridgeLaunch = {
  profile: Profile;
  /** When false, the bridge only holds the CLI to its profile and to the guard. */
  signals: boolean;
  /** The program that serves Skerry's tools. */
  mcp: { command: string; args: string[] };
  prompt?: string;
  model?: string;
  conversation?: string;
  /** Skerry has no transcript of that conversation yet, so its history is wanted. */
  backfill: boolean;
  /** Its key is in SKERRY_API_KEY. */
  api?: { protocol: ApiProtocol; baseUrl: string };
};

/** A tool call, in the CLI's own words. */
export const BridgeCall = z.object({ id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) });
export type BridgeCall = z.infer<typeof BridgeCall>;

const of = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

export const Report = z.discriminatedUnion('type', [
  of('ready', {}),
  of('prompted', {}),
  of('working', { step: z.string().optional() }),
  of('dialog', { reason: z.string() }),
  of('turnEnded', { reply: z.string().optional() }),
  of('turnFailed', { error: z.string() }),
  of('limited', {}),
  of('atPrompt', {}),
  of('conversation', { id: z.string(), transcript: z.string().optional() }),
  of('happened', { happening: Happening }),
  of('usage', { usage: Usage }),
  /** `past` is for a call in the conversation's history. */
  of('called', { call: BridgeCall, past: z.boolean().optional() }),
  of('allowed', { call: BridgeCall }),
  of('returned', { id: z.string() }),
]);
export type Report = z.infer<typeof Report>;

export const BridgeMessage = z.discriminatedUnion('bridge', [
  /** Sent one at a time. A report that the daemon does not know is passed over. */
  z.object({ bridge: z.literal('reports'), reports: z.array(z.unknown()) }),
  /** Before every tool call, also with signals off. Only a reply with `passed` lets it run. */
  z.object({ bridge: z.literal('gate'), call: BridgeCall }),
  z.object({ bridge: z.literal('approval'), call: BridgeCall }),
  z.object({ bridge: z.literal('questions'), questions: z.array(Question) }),
  /** Held until there is an order. */
  z.object({ bridge: z.literal('poll') }),
]);
export type BridgeMessage = z.infer<typeof BridgeMessage>;

export type Order = { type: 'deliver'; text: string } | { type: 'interrupt' };
export type BridgeReply = { answers?: string[]; order?: Order; passed?: boolean; refusal?: string };
