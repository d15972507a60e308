import { z } from 'zod';
import { action, change, PERSON, read } from './action.ts';
import { argument, folder, id } from './fields.ts';
import { MAX_STEPS, MAX_TYPED_CHARS, MAX_UNTIL_MS, MAX_URL_CHARS } from './limits.ts';

export const Dialog = z.object({
  type: z.string().describe('alert, confirm, prompt or beforeunload; `file` for a file chooser'),
  message: z.string(),
  answer: z.string().optional().describe("A prompt's suggestion"),
});
export type Dialog = z.infer<typeof Dialog>;

export const Download = z.object({ path: z.string(), status: z.enum(['running', 'done', 'failed']) });
export type Download = z.infer<typeof Download>;

export const Tab = z.object({
  id: z.string(),
  kind: z.enum(['own', 'connected']).describe("In Skerry's browser, or in the person's through the extension"),
  cardId: z.string().optional().describe('The card that shows it; a connected tab has none'),
  owner: z.string().describe('`person`, or the agent or link that opened it'),
  agentId: z.string().optional().describe('The agent or link that it is attached to'),
  status: z.enum(['asleep', 'loading', 'ready', 'crashed']).describe('One that is asleep loads when next used or seen'),
  showing: z
    .object({ url: z.string(), title: z.string(), dialog: Dialog.optional(), downloads: z.array(Download) })
    .describe('Left out for agents and links, who use browser.tabs'),
});
export type Tab = z.infer<typeof Tab>;

const pixels = z.number().min(0).max(100_000);

export const Step = z.strictObject({
  do: z.enum([
    'click',
    'doubleclick',
    'rightclick',
    'hover',
    'type',
    'select',
    'press',
    'scroll',
    'drag',
    'upload',
    'dialog',
    'navigate',
  ]),
  ref: z.string().max(20).optional(),
  text: z
    .string()
    .max(MAX_TYPED_CHARS)
    .optional()
    .describe(
      'type: replaces the text. select: option. press: key (Enter, Control+a). scroll: down, up, top, bottom. drag: target ref. upload: project file. dialog: accept, dismiss or the answer. navigate: URL, back, forward, reload',
    ),
  x: pixels.optional().describe('With y, instead of ref: a point of a screenshot'),
  y: pixels.optional(),
});
export type Step = z.infer<typeof Step>;

const phrase = z.string().trim().min(1).max(1000);
const view = z.string();
const idOrOnly = id.optional().describe('Leave it out if you have one tab');

export const browserActions = {
  'browser.open': action({
    ...change,
    summary: 'Open a URL in a new tab of the browser that you share with the person',
    listed: true,
    input: {
      url: z.string().trim().min(1).max(MAX_URL_CHARS),
      beside: id.optional().meta({ unlisted: true, description: 'A tab whose card it joins' }),
    },
    output: { id: z.string(), view },
    positional: ['url'],
  }),
  'browser.look': action({
    ...read,
    summary: 'Read what a tab has on screen; [e12 button "Save"] has the ref e12',
    listed: true,
    input: {
      id: idOrOnly,
      find: phrase.optional().describe('Search the whole page'),
      page: z.int().min(1).optional().describe('Read the whole page in parts, from 1'),
      text: z.boolean().optional().describe('Only readable text'),
    },
    output: { view },
    positional: ['id'],
  }),
  'browser.act': action({
    ...change,
    summary: 'Do steps in a tab, wait for it to settle, and get what changed',
    listed: true,
    input: {
      id: idOrOnly,
      steps: z.array(Step).max(MAX_STEPS),
      until: phrase.optional().describe('Then wait for this text'),
      timeoutMs: z.int().min(0).max(MAX_UNTIL_MS).default(10_000).meta({ unlisted: true, description: 'For `until`' }),
      cwd: folder.optional().meta({
        unlisted: true,
        fill: 'cwd',
        description: "Where the person's uploads are looked for; by default, their home",
      }),
    },
    output: { view, timedOut: z.boolean().optional() },
    positional: ['id', 'steps'],
  }),
  'browser.screenshot': action({
    ...read,
    summary: 'Picture a tab',
    listed: true,
    input: { id },
    output: { image: z.string().describe('Base64'), mimeType: z.string(), width: z.int(), height: z.int() },
    positional: ['id'],
  }),
  'browser.tabs': action({
    ...read,
    summary: 'List tabs, with those that the person has attached to you',
    listed: true,
    input: {},
    output: {
      tabs: z.array(
        Tab.pick({ id: true, kind: true, owner: true, agentId: true, status: true }).extend({
          url: z.string().describe('Only its site, until you may use that'),
          title: z.string().optional(),
        }),
      ),
    },
  }),
  'browser.logs': action({
    ...read,
    summary: "Read a tab's latest console messages and requests",
    listed: true,
    input: { id, kind: z.enum(['console', 'network']).optional(), find: phrase.optional() },
    output: { view },
    positional: ['id', 'kind'],
  }),
  'browser.close': action({
    ...change,
    summary: 'Close a tab; an agent only one that it opened',
    input: { id },
    output: {},
    positional: ['id'],
  }),
  'browser.script': action({
    ...change,
    summary:
      'Run a JavaScript expression in a tab; an agent needs the setting browserScripts, and a grant for the site',
    input: { id, code: z.string().min(1).max(MAX_TYPED_CHARS) },
    output: { view: view.describe('Its value, as JSON') },
    positional: ['id', 'code'],
  }),
  'browser.attach': action({
    ...change,
    callers: PERSON,
    summary: 'Give a tab to an agent or link, with the use of the site that it shows',
    input: { id, agentId: id },
    output: {},
    positional: ['id', 'agentId'],
  }),
  'browser.detach': action({
    ...change,
    summary: "Drop a tab's attachment; a connected tab stays open in the person's browser, out of Skerry's sight",
    input: { id },
    output: {},
    positional: ['id'],
  }),
  'browser.connect': action({
    ...change,
    callers: PERSON,
    summary: 'Prepare the extension through which you attach tabs of your own browser; you then load it yourself',
    input: {
      profile: argument.min(1).optional().describe("A browser's user data folder; by default, each one that is found"),
    },
    output: { extension: z.string(), hosts: z.array(z.string()), view: view.describe('What to do next') },
  }),
  'browser.pick': action({
    ...read,
    callers: PERSON,
    internal: true,
    summary: 'Describe the element at a point, for an agent',
    input: { id, x: pixels, y: pixels },
    output: { view },
  }),
};
