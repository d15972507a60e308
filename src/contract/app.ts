import { z } from 'zod';
import { action, ANYONE, change } from './action.ts';
import { env, folder, id, title } from './fields.ts';

export const App = z.object({
  id: z.string(),
  title: z.string(),
  folder: z.string(),
  url: z.string(),
  terminalId: z.string().describe('Where it runs, with its output'),
  owner: z.string(),
  status: z.enum(['running', 'stopped', 'failed']),
});
export type App = z.infer<typeof App>;

/** An app or a dev server, as a card in a chat. */
export const SharedApp = z.object({
  url: z.string(),
  title: z.string(),
  subtitle: z.string().optional(),
  picture: z.string().optional().describe('A data URL; left out for agents and links'),
});
export type SharedApp = z.infer<typeof SharedApp>;

export const appActions = {
  'app.create': action({
    ...change,
    summary: 'Make a folder with a small working web app (page, API, SQLite), and run it on a port of its own',
    input: {
      name: z
        .string()
        .regex(/^[a-z\d][a-z\d-]{1,48}$/, 'must be 2 to 49 small letters, digits or dashes')
        .describe('Of the new folder'),
      title: title.optional(),
      cwd: folder
        .optional()
        .describe("Where to make it; by default the caller's project, or for the person Skerry's folder for apps"),
      env,
    },
    output: App.shape,
    positional: ['name'],
  }),
  'app.list': action({
    summary: 'List the apps',
    effect: 'read',
    callers: ANYONE,
    input: {},
    output: { apps: z.array(App) },
  }),
  'app.start': action({
    ...change,
    summary: 'Start an app, or start it again after a change to its server',
    input: { id, env },
    output: App.shape,
    positional: ['id'],
  }),
  'app.stop': action({ ...change, summary: 'Stop an app', input: { id }, positional: ['id'] }),
  'app.remove': action({
    ...change,
    summary: 'Stop an app and forget it; its folder stays',
    input: { id },
    positional: ['id'],
  }),
  'app.share': action({
    ...change,
    summary: 'Show the person an app, or any server on this machine, as a card with a picture in the chat',
    input: {
      id: id.optional().describe('An app'),
      url: z
        .url({ protocol: /^https?$/ })
        .max(2000)
        .optional()
        .describe('Instead of `id`: a page on localhost'),
      title: title.optional(),
      subtitle: title.optional(),
    },
    output: { url: z.string(), note: z.string().optional().describe('Why it has no picture') },
    positional: ['id'],
  }),
};
