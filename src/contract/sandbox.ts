import { z } from 'zod';
import { action } from './action.ts';
import { id } from './fields.ts';
import { MAX_SERVED_PORTS } from './limits.ts';

const port = z.int().min(1).max(65_535);

export const Served = z.object({
  inside: port.describe('What the program listens on'),
  port: port.describe('Where it is reached on localhost, which differs if that one was taken'),
});
export type Served = z.infer<typeof Served>;

/** One run's sandbox, as the daemon hands it to the program that sets it up. Every path is absolute. */
export type SandboxPolicy = {
  /** Absent for a plugin's service, which has no terminal, is never asked about, and serves no port. */
  terminal?: { id: string; socket: string };
  /** Where the sandbox's own tools are looked for. The sandbox can write to none of these folders. */
  toolPath: string;
  /** On Linux a hidden folder is an empty one in memory, where `shown` and `writable` paths appear again. */
  hidden: string[];
  shown: string[];
  writable: string[];
  /** Within what is writable. */
  locked: string[];
  /** Symbolic links to make inside, each with its target. */
  links: [path: string, target: string][];
  /** Files to make inside, each with the one that it is a copy of. */
  copies: [path: string, source: string][];
  hosts: string[];
  /** Loopback ports that are the same inside as outside. */
  ports: number[];
  /** Variables to leave out, and to add. */
  withheld: string[];
  env: Record<string, string>;
};

const report = { effect: 'report', callers: ['agent', 'link'], internal: true } as const;

export const sandboxActions = {
  'sandbox.reach': action({
    ...report,
    summary: "Ask whether a terminal's sandbox may reach a host that is not on its list",
    input: { id, host: z.string().regex(/^[\w.:[\]-]{1,255}$/), port },
    output: { allowed: z.boolean() },
  }),
  'sandbox.serve': action({
    ...report,
    summary: "Say which servers in a terminal's sandbox can be reached from outside",
    input: { id, ports: z.array(Served).max(MAX_SERVED_PORTS) },
    output: {},
  }),
};
