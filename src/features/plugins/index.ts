/** Plugins. Each is one more caller of the registry, with only the permissions that its manifest names. */
import { z } from 'zod';
import type { Agent } from '../../contract/agent.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Dispatch } from '../../kernel/pipeline.ts';
import type { CanvasFeature } from '../canvas/index.ts';
import type { Inbox } from '../inbox/index.ts';
import type { TerminalsFeature } from '../terminals/index.ts';
import { createCalls } from './calls.ts';
import { cardHandlers } from './cards.ts';
import { createDecisions } from './decisions.ts';
import { pluginEnvironments } from './environments.ts';
import { startHooks } from './hooks.ts';
import { createInstalling } from './installing.ts';
import { createLaunching } from './launching.ts';
import { createMedia } from './media.ts';
import { createPrograms } from './program.ts';
import { createRecords } from './records.ts';
import { createServices } from './services.ts';
import { toolHandlers, type RoleOf } from './tools.ts';
import { createValues } from './values.ts';
import { widgetHandlers } from './widgets.ts';

type Neighbours = {
  canvas: CanvasFeature;
  inbox: Inbox;
  terminals: TerminalsFeature;
  agents: () => Agent[];
  roleOf: RoleOf;
};

/** The guard, environments and agents are extended by plugins, so this starts before them, and `attend` follows them. */
export function startPlugins(kernel: Kernel, dispatch: Dispatch) {
  const records = createRecords(kernel);
  const callAs = createCalls(records, dispatch);
  const services = createServices(kernel, records, callAs);
  const parts = { kernel, records, services, values: createValues(kernel, records) };
  const media = createMedia(parts);

  function attend({ canvas, inbox, terminals, agents, roleOf }: Neighbours) {
    const programs = createPrograms(parts, terminals);
    const installing = createInstalling(parts, programs.stop);
    const own: Pick<Handlers, 'plugin.list' | 'plugin.log' | 'plugin.relay' | 'service.request' | 'module.list'> = {
      'plugin.list': () => ({ plugins: records.list() }),
      'module.list': (_, { caller }) => ({ modules: records.ofCaller(caller).modules }),
      'plugin.log': ({ id }) => ({ text: services.logOf(records.get(id).id) }),
      'plugin.relay': async ({ id, action, input }, { signal }) => ({
        output: await callAs(id, action, input, signal),
      }),
      'service.request': async ({ input }, { caller }) => ({
        output: await services.request(records.ofCaller(caller).id, { path: ['request'], given: [input] }, z.unknown()),
      }),
    };
    startHooks(parts, agents);
    return {
      ...own,
      ...installing.handlers,
      ...programs.handlers,
      ...media.handlers,
      ...parts.values.handlers,
      ...cardHandlers(parts, canvas),
      ...toolHandlers(parts, roleOf),
      ...widgetHandlers(records, installing, inbox),
    };
  }

  return {
    attend,
    list: records.list,
    decide: createDecisions(parts),
    environments: pluginEnvironments(parts),
    extendLaunch: createLaunching(parts),
    servePage: async (request: Request) => (await import('./pages.ts')).servePage(request, records, media.trackFile),
  };
}
