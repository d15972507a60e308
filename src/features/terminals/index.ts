/** Terminals: their records, their screens and history, and the viewers that watch them. The keeper holds the processes. */
import { isDeepStrictEqual } from 'node:util';
import type { Caller } from '../../contract/caller.ts';
import { paletteOf } from '../../contract/palettes.ts';
import type { Served } from '../../contract/sandbox.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Watch } from '../../kernel/streams.ts';
import { inheritable, type Env } from '../../platform/environment.ts';
import type { SettingsFeature } from '../settings/index.ts';
import { schemeReport } from './colours.ts';
import { createHandlers } from './handlers.ts';
import { createPreviews } from './preview.ts';
import { createRecords } from './records.ts';
import { recover } from './recovery.ts';
import { rememberScheme } from './scheme.ts';
import { writeLauncher } from './shell.ts';
import { createTerminals, type Confine } from './terminals.ts';
import { createViewer } from './viewer.ts';

export { folderFor } from './handlers.ts';
export type { Confine, Confinement } from './terminals.ts';
export { withoutReports } from './sequences.ts';

const PERSON: Caller = { kind: 'person' };

export async function startTerminals(kernel: Kernel, { current: settings }: SettingsFeature, confine: Confine) {
  const scheme = rememberScheme(kernel);
  const colours = ({ terminalPalette, theme } = settings()) =>
    paletteOf(terminalPalette, theme === 'system' ? scheme.get() : theme);
  const isOnDisk = () => settings().historyOnDisk;
  const records = createRecords(kernel);
  const terminals = createTerminals(kernel, records, confine, { colours, isOnDisk });
  const preview = createPreviews();

  /** Only the person chooses an environment, since variables change what an approved command does. An agent passes on its own. */
  async function environmentFor(caller: Caller, given?: Env) {
    const own = caller.kind === 'agent' ? records.list().find(({ agentId }) => agentId === caller.id) : undefined;
    const inherited = own && (await kernel.keeper.request('environment', { id: own.id })).env;
    return inheritable((caller.kind === 'person' ? given : inherited) ?? process.env);
  }

  const controlsOf = (id: string) => ({
    type: (bytes: Buffer) => terminals.type(id, bytes, PERSON),
    resize: terminals.resize.bind(undefined, id),
    history: () => terminals.history(id),
    exit() {
      const { status, exitCode } = records.get(id);
      return status === 'exited' ? { exitCode } : undefined;
    },
  });

  let shown = colours();
  function reportColours() {
    if (isDeepStrictEqual(colours(), shown)) return;
    shown = colours();
    const report = schemeReport(shown);
    for (const { id, status } of records.list()) if (status === 'running') void terminals.reportScheme(id, report);
  }

  const watch: Watch = {
    output: async (id, sink, depth) => createViewer(await terminals.live(id), sink, controlsOf(id), depth),
    preview: async (id, hz, send) => preview(await terminals.live(id), hz, send),
    setScheme(given) {
      scheme.set(given);
      reportColours();
    },
  };

  const placeHistory = () => kernel.keeper.request('history', { onDisk: isOnDisk() });
  kernel.events.subscribe(({ type }) => {
    if (type !== 'settings.changed') return;
    void placeHistory();
    reportColours();
  });
  writeLauncher(kernel.home);
  await placeHistory();
  await recover(kernel, records, terminals, settings());
  const learnSecrets = async ({ id }: { id: string }) =>
    kernel.masker.learn((await kernel.keeper.request('environment', { id })).env);
  await Promise.all(records.list().map(learnSecrets));

  return {
    ...terminals,
    handlers: createHandlers({ kernel, records, terminals, settings, environmentFor }),
    find: records.find,
    list: records.list,
    wasInterrupted: records.wasInterrupted,
    sandboxOf: records.sandboxOf,
    setPorts: (id: string, ports: Served[]) => records.update(id, { ports }),
    environmentFor,
    watch,
  };
}

export type TerminalsFeature = Awaited<ReturnType<typeof startTerminals>>;
