import { z } from 'zod';
import { action, PERSON } from './action.ts';
import { argument } from './fields.ts';
import { ApiProtocol } from './provider.ts';

const name = z
  .string()
  .trim()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,59}$/u,
    'must be up to 60 letters, digits, spaces, dots, dashes or underscores',
  );

/** A model API to run an agent against, in place of its CLI's own account. */
export const Endpoint = z.object({
  name,
  protocol: ApiProtocol,
  baseUrl: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .refine((url) => !/^https?:\/\/[^/]*@/i.test(url), 'must not hold a password; give it as the key'),
  model: argument.min(1).optional().describe('Used unless the launch names another'),
});
export type Endpoint = z.infer<typeof Endpoint>;

export const endpointActions = {
  'endpoint.save': action({
    summary: "Save a model API that agents can be launched against; its key goes into the system's keyring",
    effect: 'change',
    callers: PERSON,
    input: {
      ...Endpoint.shape,
      key: argument
        .trim()
        .min(1)
        .optional()
        .meta({ fill: 'secret', description: 'Needed unless only the model changes; - reads it from standard input' }),
    },
    output: {},
    positional: ['name'],
  }),
  'endpoint.list': action({
    summary: 'List the saved endpoints, without their keys',
    effect: 'read',
    callers: PERSON,
    input: {},
    output: { endpoints: z.array(Endpoint) },
  }),
  'endpoint.remove': action({
    summary: 'Delete an endpoint and its key',
    effect: 'change',
    callers: PERSON,
    input: { name },
    output: {},
    positional: ['name'],
  }),
};
