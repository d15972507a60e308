import { z } from 'zod';
import { action, ANYONE } from './action.ts';
import { argument, id, orNumber, timeoutMs, title, unlisted } from './fields.ts';
import { MAX_DESKTOP_SIDE, MAX_STEPS, MAX_TYPED_CHARS } from './limits.ts';

export const Placement = z.enum(['home', 'account', 'container']);
export type Placement = z.infer<typeof Placement>;

export const Desktop = z.object({
  id: z.string(),
  title: z.string(),
  owner: z.string().describe('`person`, or the agent or link that started it'),
  placement: Placement,
  offline: z.boolean().describe('A container with no network, the only kind that a sandboxed agent may use'),
  status: z.enum(['starting', 'running', 'stopped']),
  problem: z.string().optional().describe('Why it stopped by itself'),
  width: z.int(),
  height: z.int(),
});
export type Desktop = z.infer<typeof Desktop>;

const pixel = z.int().min(0).max(MAX_DESKTOP_SIDE);
const name = z.string().trim().min(1).max(200);
const sought = z.string().min(1).max(1000);

export const Area = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() });
export type Area = z.infer<typeof Area>;

export const DesktopWindow = Area.extend({
  id: z.int(),
  title: z.string(),
  app: z.string(),
  pid: z.int().optional(),
  focused: z.boolean(),
  hidden: z.boolean(),
});
export type DesktopWindow = z.infer<typeof DesktopWindow>;

const point = { ref: name.optional(), x: pixel.optional(), y: pixel.optional() };

export const DesktopStep = z
  .strictObject({
    do: z.enum(['click', 'type', 'press', 'drag', 'scroll', 'move', 'focus']),
    ...point,
    text: z.string().max(MAX_TYPED_CHARS).optional().describe('To type; or keys, as Control+s'),
    button: z.enum(['left', 'middle', 'right']).optional(),
    count: z.int().min(1).max(100).optional(),
    to: z.strictObject(point).optional(),
    dx: z.int().min(-100).max(100).optional(),
    dy: z.int().min(-100).max(100).optional().describe('Wheel notches'),
    durationMs: z.int().min(0).max(60_000).optional().meta(unlisted('How long a drag takes')),
  })
  .superRefine((step, context) => {
    const isPlace = ({ ref, x, y }: Pick<typeof step, 'ref' | 'x' | 'y'> = {}) =>
      ref === undefined ? x !== undefined && y !== undefined : x === undefined && y === undefined;
    const need = (isMet: unknown, what: string) => isMet || context.addIssue(`${step.do} needs ${what}`);
    if (step.do === 'type' || step.do === 'press') {
      need(step.text !== undefined, 'text');
      need(step.x === undefined && step.y === undefined, 'no x and y: click there first');
    } else if (step.do === 'focus') need(step.ref ?? step.text, "a ref, or a window's title as text");
    else need(isPlace(step), 'either a ref, or x and y');
    if (step.do === 'drag') need(isPlace(step.to), '`to`, with either a ref, or x and y');
    if (step.do === 'scroll') need(step.dx || step.dy, 'dx or dy');
  });
export type DesktopStep = z.infer<typeof DesktopStep>;

export const command = argument.trim().min(1);
export const task = name.optional().meta(unlisted("Which cleanup it belongs to; by default, the caller's own"));
const windowName = orNumber(name);
const window = windowName.optional().describe('Its id, title or app');
const side = z.int().min(320).max(MAX_DESKTOP_SIDE).optional().meta(unlisted('In pixels; 1280 by 800 by default'));
const view = z.string();

export const picture = {
  image: z.string().describe('In base64'),
  mimeType: z.string(),
  width: z.int(),
  height: z.int(),
};

const framing = {
  maxWidth: z.int().min(16).optional().meta(unlisted('Shrink it to this')),
  format: z.enum(['png', 'jpeg']).default('png').meta(unlisted("The picture's format")),
};

export const reading = { effect: 'read', callers: ANYONE, positional: ['id'] as 'id'[] } as const;
export const changing = { ...reading, effect: 'change' } as const;

export const desktopActions = {
  'desktop.start': action({
    ...changing,
    summary: 'Start a hidden Linux desktop for GUI apps',
    listed: true,
    input: {
      id: id.optional().meta(unlisted('One that has stopped, to start it again with its files')),
      title: title.optional().meta(unlisted('For its card')),
      placement: Placement.optional().meta(unlisted('By default, the desktopPlacement setting')),
      offline: z.boolean().optional().meta(unlisted('For a container: no network')),
      width: side,
      height: side,
    },
    output: { id: z.string(), home: z.string().describe('Its home folder, as its apps see it') },
  }),
  'desktop.list': action({
    summary: 'List the desktops',
    effect: 'read',
    callers: ANYONE,
    input: {},
    output: { desktops: z.array(Desktop) },
  }),
  'desktop.status': action({
    ...reading,
    summary: "Read a running desktop's display, home and worker, and which keys and buttons are down",
    input: { id },
    output: {
      display: z.string(),
      authority: z.string().describe("The file with the display's cookie"),
      home: z.string(),
      workerPid: z.int(),
      heldKeys: z.array(z.int()),
      heldButtons: z.array(z.int()),
    },
  }),
  'desktop.rename': action({
    ...changing,
    summary: 'Change the title of a desktop',
    input: { id, title },
    output: {},
    positional: ['id', 'title'],
  }),
  'desktop.stop': action({
    ...changing,
    summary: 'End a desktop with its apps and jobs; its files stay',
    input: { id },
    output: {},
  }),
  'desktop.remove': action({
    ...changing,
    summary: 'End a desktop, and delete its files and its card',
    input: { id },
    output: {},
  }),
  'desktop.recover': action({
    ...changing,
    summary: 'Unblock a desktop after an unknown outcome, with a new worker; nothing is repeated',
    input: { id },
    output: {},
  }),
  'desktop.open': action({
    ...changing,
    summary: 'Open an app on a desktop, by a shell line',
    listed: true,
    input: { id, command, task },
    output: { view, job: z.string() },
    positional: ['id', 'command'],
  }),
  'desktop.close': action({
    ...changing,
    summary: 'Ask a window, or every window of an app, to close',
    input: {
      id,
      window: windowName.describe('Its id, title or app'),
      force: z.boolean().optional().describe('Lose unsaved work'),
    },
    output: { closed: z.boolean().describe('False if it stays, as when it asks about saving'), view },
    positional: ['id', 'window'],
  }),
  'desktop.look': action({
    ...reading,
    summary: "Read a desktop's windows and controls, with refs",
    listed: true,
    input: { id, window, find: sought.optional(), page: z.int().min(1).optional().meta(unlisted('Of a long view')) },
    output: { view },
  }),
  'desktop.act': action({
    ...changing,
    summary: "Act on a desktop by ref or x,y; returns what changed. `type` with a ref replaces the field's text",
    listed: true,
    input: {
      id,
      steps: z.array(DesktopStep).min(1).max(MAX_STEPS),
      app: name.optional().describe('Refuse unless this app would get it'),
      until: sought.optional().describe('Text to wait for'),
      screenshot: z.boolean().optional().describe('Return a picture instead'),
      ...framing,
      epoch: z.int().optional().meta(unlisted('By default, the one that you last saw')),
      waitMs: timeoutMs.unwrap().optional().meta(unlisted('How long to wait for your turn; 30 s by default')),
    },
    output: {
      view: view.optional(),
      repainted: Area.optional().describe('With `screenshot`: what was drawn anew, if anything'),
      timedOut: z.boolean().optional(),
      ...z.object(picture).partial().shape,
    },
    positional: ['id', 'steps'],
  }),
  'desktop.screenshot': action({
    ...reading,
    summary: 'Take a picture of a desktop or one window',
    listed: true,
    input: {
      id,
      window,
      region: z
        .strictObject({ x: pixel, y: pixel, width: pixel.min(1), height: pixel.min(1) })
        .optional()
        .meta(unlisted('x, y, width and height on the screen')),
      ...framing,
    },
    output: { ...picture, area: Area.describe('The part of the screen that it shows') },
  }),
  'desktop.frame': action({
    ...reading,
    summary: 'Give the embedded view of an MCP host what it shows',
    internal: true,
    input: { id: id.optional(), withPicture: z.boolean().optional() },
    output: {
      id,
      summary: z.string(),
      mayStop: z.boolean(),
      image: picture.image.optional(),
      mimeType: z.string().optional(),
    },
  }),
  'desktop.windows': action({
    ...reading,
    summary: "List a desktop's windows, front first",
    input: { id },
    output: { windows: z.array(DesktopWindow) },
  }),
  'desktop.apps': action({
    ...reading,
    summary: 'List the apps that a desktop runs, and those that it can open',
    input: { id },
    output: { running: z.array(z.string()), installed: z.array(z.object({ name: z.string(), command: z.string() })) },
  }),
  'desktop.wait': action({
    ...reading,
    summary: 'Wait until a desktop shows a text or a window, or no longer does',
    input: { id, text: sought, gone: z.boolean().optional(), timeoutMs },
    output: { timedOut: z.boolean(), view },
    positional: ['id', 'text'],
  }),
};
