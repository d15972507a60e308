import { z } from 'zod';
import { action, PERSON } from './action.ts';
import { Profile } from './caller.ts';
import { argument } from './fields.ts';

export const folderActions = {
  'folder.recent': action({
    summary: 'List the folders that agents were launched in, latest first',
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
