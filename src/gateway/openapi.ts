import { describe, withoutHints } from '../contract/describe.ts';
import { errorStatus } from '../contract/errors.ts';
import { publicActions, type ActionName } from '../contract/registry.ts';
import { routes } from '../contract/routes.ts';

const json = (schema: object) => ({ 'application/json': { schema } });

const failure = {
  type: 'object',
  properties: {
    code: { enum: Object.keys(errorStatus) },
    message: { type: 'string', description: 'The cause, and the next step' },
  },
  required: ['code', 'message'],
};

function pathOf(name: ActionName) {
  const { summary, input, output } = describe(name);
  const post = {
    operationId: name,
    summary,
    tags: name.split('.', 1),
    requestBody: { content: json(withoutHints(input)) },
    responses: {
      200: { description: 'The reply', content: json(output) },
      default: { description: 'A failure', content: json({ $ref: '#/components/schemas/Failure' }) },
    },
  };
  return [routes.action(name), { post }] as const;
}

export function openApi(version: string, url: string, names = publicActions()) {
  return {
    openapi: '3.1.0',
    info: { title: 'Skerry', version },
    servers: [{ url }],
    security: [{ token: [] }],
    paths: Object.fromEntries(names.map(pathOf)),
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } }, schemas: { Failure: failure } },
  };
}
