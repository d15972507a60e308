import { z } from 'zod';
import { action, ANYONE, PERSON } from './action.ts';
import { argument } from './fields.ts';

const life = { callers: PERSON, effect: 'change', internal: true } as const;

export const daemonActions = {
  'daemon.status': action({
    summary: 'Say which daemon runs, and where',
    effect: 'read',
    callers: ANYONE,
    input: {},
    output: {
      version: z.string(),
      url: z.string(),
      home: z.string(),
      pid: z.int(),
      keeperPid: z.int(),
      startedAt: z.int(),
    },
  }),
  'daemon.restart': action({
    ...life,
    summary: 'Replace the daemon; terminals and agents run on',
    input: { command: z.array(argument).min(2).optional().describe('How to start the new one') },
    output: {},
  }),
  'daemon.quit': action({ ...life, summary: 'End the daemon and everything it started', input: {}, output: {} }),
  'daemon.tools': action({
    summary: 'List the MCP tools that the caller may use',
    effect: 'read',
    callers: ANYONE,
    internal: true,
    input: {},
    output: { names: z.array(z.string()) },
  }),
};
