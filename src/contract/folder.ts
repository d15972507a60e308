import { z } from 'zod';
import { action, PERSON } from './action.ts';
import { Profile } from './caller.ts';
import { argument, folder } from './fields.ts';

const project = { effect: 'change', callers: PERSON, input: { path: folder }, output: {} } as const;

export const folderActions = {
  'folder.open': action({
    ...project,
    summary: 'Open a project, so that the lead may launch agents in it',
    positional: ['path'],
  }),
  'folder.close': action({ ...project, summary: 'Forget a project; nothing in it is touched', positional: ['path'] }),
  'folder.list': action({
    summary: 'List the open projects: the folders that the person opened or launched agents in, latest first',
    effect: 'read',
    callers: PERSON,
    input: {},
    output: { folders: z.array(z.object({ path: z.string(), profile: Profile.describe('Last used there') })) },
  }),
  'folder.complete': action({
    summary: 'List the folders whose path begins with some text',
    effect: 'read',
    callers: PERSON,
    input: { prefix: argument.describe('Begins with / or ~') },
    output: { paths: z.array(z.string()) },
    positional: ['prefix'],
  }),
};
