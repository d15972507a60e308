import { z } from 'zod';
import { action, ANYONE, PERSON } from './action.ts';
import type { Element } from './desktop-wire.ts';
import { changing, picture, reading } from './desktop.ts';
import { id, orNumber } from './fields.ts';
import { MAX_STEPS, MAX_TYPED_CHARS } from './limits.ts';

const OwnWindow = z.object({ windowId: z.string(), pid: z.int(), app: z.string(), title: z.string() });
export type OwnWindow = z.infer<typeof OwnWindow>;

export const WindowConnection = OwnWindow.extend({ id: z.string(), agentId: z.string() });
export type WindowConnection = z.infer<typeof WindowConnection>;

const ref = z.string().min(1).max(20);
const text = z.string().max(MAX_TYPED_CHARS);
const step = <Verb extends string, Shape extends z.ZodRawShape>(verb: Verb, shape: Shape) =>
  z.strictObject({ do: z.literal(verb), ...shape });

export const WindowStep = z.discriminatedUnion('do', [
  step('click', { ref }),
  step('type', { ref, text: text.describe("Replaces the field's text") }),
  step('menu', { text: text.min(1).describe('A path of exact labels, such as File > Save') }),
  step('press', {
    ref: ref.optional(),
    text: text.min(1).describe('Such as Control+s; not every app takes it unfocused'),
  }),
  step('scroll', { ref: ref.optional(), dy: z.int().min(-50).max(50) }),
]);
export type WindowStep = z.infer<typeof WindowStep>;

type Target = Pick<OwnWindow, 'windowId' | 'pid'>;

/** What the daemon asks of the helper process. */
export type WindowCalls = {
  list(input: { mayPrompt?: boolean }): { windows: OwnWindow[] };
  look(input: Target): { elements: Element[] };
  capture(input: Target): { image: string; mimeType: string; width: number; height: number };
  act(input: Target & { steps: WindowStep[] }): object;
};

export const windowActions = {
  'window.list': action({
    summary: "List your own apps' windows, which you can attach to an agent",
    effect: 'read',
    callers: PERSON,
    input: {},
    output: { windows: z.array(OwnWindow) },
  }),
  'window.attach': action({
    summary: 'Let an agent read one of your windows, and act in it without your pointer or focus',
    effect: 'change',
    callers: PERSON,
    input: { windowId: orNumber(id), agentId: id.describe('An agent or a link') },
    output: { id: z.string() },
    positional: ['windowId', 'agentId'],
  }),
  'window.connections': action({
    summary: "List the person's windows that are attached to you",
    effect: 'read',
    callers: ANYONE,
    input: {},
    output: { connections: z.array(WindowConnection) },
  }),
  'window.drop': action({ ...changing, summary: 'End a connection; the window stays', input: { id }, output: {} }),
  'window.look': action({
    ...reading,
    summary: "Read an attached window's controls, with refs",
    input: { id, find: z.string().min(1).max(1000).optional(), page: z.int().min(1).optional() },
    output: { view: z.string() },
  }),
  'window.screenshot': action({
    ...reading,
    summary: 'Take a picture of an attached window, and of nothing that covers it',
    input: { id },
    output: picture,
  }),
  'window.act': action({
    ...changing,
    summary: 'Act in an attached window; returns what changed',
    input: { id, steps: z.array(WindowStep).min(1).max(MAX_STEPS) },
    output: { view: z.string() },
    positional: ['id', 'steps'],
  }),
};
