/** The daemon's side of an agent on another machine: what its tether is told, and the errands that it runs over there. */
import { createConnection } from 'node:net';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { ErrandResult, Errands, Reach, RemoteLaunch, TetherOrder } from '../../contract/environment-link.ts';
import type { tetherActions } from '../../contract/environment.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { HandlersOf } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { installation } from '../../platform/installation.ts';
import { readFrames, sendFrame } from '../../platform/wire.ts';
import { unchecked, type Deed } from '../guard/index.ts';
import { mirrorName } from './confinement.ts';
import type { Parts } from './parts.ts';
import type { Launch, Plan } from './provider.ts';

/** Beside the keeper's, whose folder is short enough for a socket however long the home's path is. */
const socketOf = ({ keeper }: Kernel, id: string) => join(dirname(keeper.socket), `${id}.sock`);

/** The CLI fills in the folder that it runs in, so the same place under the other machine's home is tried too. */
const foldersFor = (cwd: string) =>
  cwd.startsWith(`${homedir()}/`) ? [cwd, `~${cwd.slice(homedir().length)}`] : [cwd];

/** The real plan is made over there, where the CLI and its settings are. This one starts the tether. */
export function planTether(
  { kernel, settings, transcripts }: Parts,
  { id, provider }: { id: string; provider: string },
  reach: Reach,
  { cwd, profile, prompt, model, conversation, memo, api, signals, args, writeFile }: Omit<Launch, 'file'>,
): Plan & { file: string } {
  const launch: RemoteLaunch = {
    provider,
    ownClis: settings.current().agentClis,
    folders: foldersFor(cwd),
    api: api && { protocol: api.protocol, baseUrl: api.baseUrl },
    profile,
    prompt,
    model,
    conversation,
    memo,
    signals,
    args,
  };
  const copies = { mirror: transcripts.folderOf(id), runFolder: join(kernel.home.launches, id) };
  const order: TetherOrder = { id, reach, launch, socket: socketOf(kernel, id), ...copies };
  return {
    file: process.execPath,
    args: [installation.tether, writeFile('tether.json', JSON.stringify(order))],
    env: api && { SKERRY_API_KEY: api.key },
    memo: copies,
  };
}

/** An errand waits while the connection is down, and fails when the agent ends. */
export function outpostOf({ kernel, settings }: Parts, id: string) {
  const ask = <Name extends keyof Errands>(name: Name, input: Parameters<Errands[Name]>[0]) =>
    new Promise<ReturnType<Errands[Name]>>((resolve, reject) => {
      const socket = createConnection(socketOf(kernel, id));
      const onResult = ({ output, problem }: ErrandResult) =>
        output ? resolve(output as ReturnType<Errands[Name]>) : reject(new Error(problem));
      socket.on(
        'data',
        readFrames((result) => onResult(result as ErrandResult)),
      );
      socket.on('error', reject).on('close', () => reject(new Error('its connection has ended')));
      sendFrame(socket, { name, input });
    });

  return {
    /** It fails closed. */
    judge(deeds: Deed[]) {
      const { guardRules, guardRoots } = settings.current();
      return ask('judge', { deeds, guardRules, guardRoots }).catch((error: unknown): ReturnType<Errands['judge']> => ({
        judgement: unchecked(error),
        contents: {},
      }));
    },
    follow: (path: string) => ask('follow', { path, name: mirrorName(path) }),
    append: (path: string, text: string) => ask('append', { path, text }),
  };
}

export const createTetherHandlers = ({ records, environments }: Parts): HandlersOf<typeof tetherActions> => ({
  'environment.report'({ waiting, started }, { caller }) {
    const agent = caller.kind === 'agent' ? records.get(caller.id) : undefined;
    const environment = agent && environments.find(agent.id);
    if (!agent || !environment?.remote) throw new SkerryError('FORBIDDEN', 'You run on this machine.');
    if (started) {
      const { mirror, runFolder } = agent.memo;
      const theirs = Object.entries(started.memo).map(([name, value]) => [name, value ?? undefined] as const);
      const memo = { ...agent.memo, ...Object.fromEntries(theirs), mirror, runFolder };
      records.update(agent.id, { cwd: environment.folder ?? started.cwd, memo });
    }
    environments.setWaiting(agent.id, waiting);
  },
});
