/** Terminals: their records, their screens and history, and the viewers that watch them. The keeper holds the processes. */
import type { Caller } from '../../contract/caller.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Watch } from '../../kernel/streams.ts';
import { inheritable, type Env } from '../../platform/environment.ts';
import { createHandlers } from './handlers.ts';
import { createRecords } from './records.ts';
import { writeLauncher } from './shell.ts';
import { createTerminals } from './terminals.ts';
import { createViewer } from './viewer.ts';

export { folderFor } from './handlers.ts';
export { withoutReports } from './viewer.ts';

const PERSON: Caller = { kind: 'person' };

export async function startTerminals(kernel: Kernel) {
  const records = createRecords(kernel);
  const { recover, live, ...terminals } = createTerminals(kernel, records);

  /** Only the person chooses an environment, since variables change what an approved command does. An agent passes on its own. */
  async function environmentFor(caller: Caller, given?: Env) {
    const own = caller.kind === 'agent' ? records.list().find(({ agentId }) => agentId === caller.id) : undefined;
    const inherited = own && (await kernel.keeper.request('environment', { id: own.id })).env;
    return inheritable((caller.kind === 'person' ? given : inherited) ?? process.env);
  }

  const watch: Watch = async (id, sink) => {
    const terminal = await live(id);
    const { status, exitCode } = records.get(id);
    const controls = {
      type: (bytes: Buffer) => terminals.write(id, bytes, PERSON),
      resize: terminals.resize.bind(undefined, id),
    };
    return createViewer(terminal, sink, controls, status === 'exited' ? { exitCode } : undefined);
  };

  writeLauncher(kernel.home);
  await recover();

  return {
    ...terminals,
    handlers: createHandlers({ kernel, records, terminals: { ...terminals, recover, live }, environmentFor }),
    find: records.find,
    list: records.list,
    environmentFor,
    watch,
  };
}

export type TerminalsFeature = Awaited<ReturnType<typeof startTerminals>>;
