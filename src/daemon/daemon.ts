import { watchFile } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SkerryError } from '../contract/errors.ts';
import { KEEPER_PROTOCOL } from '../contract/keeper.ts';
import { openGateway } from '../gateway/index.ts';
import type { Handlers } from '../kernel/handlers.ts';
import type { KeeperLink } from '../kernel/keeper-link.ts';
import { createKernel } from '../kernel/kernel.ts';
import { createPipeline, type Dispatch } from '../kernel/pipeline.ts';
import { replaceFile, type Home, type Session } from '../platform/home.ts';
import { daemonCommand, installation, readBuild } from '../platform/installation.ts';
import { tryLock } from '../platform/libc.ts';
import type { Log } from '../platform/log.ts';
import type { Masker } from '../platform/masking.ts';
import { runProgram } from '../platform/programs.ts';
import { OTHER_KEEPER } from './chores.ts';
import { startFeatures } from './features.ts';

/** A daemon whose keeper died is on its way out, and needs only a moment. */
const LOCK_PATIENCE_MS = 3000;

const UPGRADE_CHECK_MS = 1000;
const CHECK_MS = 120_000;

async function lock(home: Home) {
  for (const deadline = Date.now() + LOCK_PATIENCE_MS; !tryLock(home.daemonLock); await sleep(20)) {
    if (Date.now() > deadline)
      throw new SkerryError('BUSY', `Another daemon still holds ${home.root}. End it, then run \`skerry start\`.`);
  }
}

/** Boots, serves, and exits when told to. */
export async function runDaemon(home: Home, keeper: KeeperLink, log: Log, masker: Masker) {
  const startedAt = Date.now();
  const build = readBuild();
  if (!build) throw new Error(`The installation is incomplete: ${installation.stamp} is missing.`);
  if (keeper.protocol !== KEEPER_PROTOCOL) throw new SkerryError('UNAVAILABLE', OTHER_KEEPER);
  await lock(home);

  const kernel = createKernel(home, keeper, log, masker);
  const { url } = kernel;
  // A plugin's service may call before the last feature has started.
  let open: (dispatch: Dispatch) => void = () => undefined;
  const opened = new Promise<Dispatch>((resolve) => (open = resolve));
  const features = await startFeatures(kernel, async (...call) => (await opened)(...call));

  async function exit() {
    features.stop();
    await gateway.close();
    kernel.db.close();
    process.exit(0);
  }

  /** Another version first checks itself on a copy of the database. */
  async function restart(reason: string, command = daemonCommand) {
    if (String(command) !== String(daemonCommand) || readBuild()?.id !== build?.id) {
      const { code, complaint } = await runProgram([...command, 'check', String(keeper.protocol)], {
        timeoutMs: CHECK_MS,
      });
      if (code !== 0)
        throw new SkerryError(
          'UNAVAILABLE',
          `The new version failed its check, so the old one runs on: ${complaint.slice(-1000)}`,
        );
    }
    // What waits for room would be lost, and the next daemon could not start.
    kernel.db.requireRoom();
    log.info(`Restarting, ${reason}`);
    await keeper.request('restart', { command });
    void exit();
  }

  const own: Handlers<'daemon'> = {
    'daemon.status': () => ({
      version: build.version,
      url,
      home: home.root,
      pid: process.pid,
      keeperPid: process.ppid,
      startedAt,
    }),
    'daemon.restart': ({ command }) => restart('as asked', command),
    async 'daemon.quit'() {
      await features.beforeQuit();
      await keeper.request('quit', {});
    },
    'daemon.tools': (_, { caller }) => ({ names: features.toolsFor(caller) }),
  };
  const dispatch = createPipeline(kernel, { ...features.handlers, ...own }, features.guard, features.vet);
  open(dispatch);

  // Written first, so that whoever gets an answer from this daemon also finds its pid here.
  const session: Session = { url, socket: keeper.socket, pid: process.pid, version: build.version };
  replaceFile(home.session, `${JSON.stringify(session, undefined, 2)}\n`);
  const backend = { ...kernel, ...features, build, dispatch };
  await features.serveDevices(async (port, door) =>
    (await import('../gateway/device-listener.ts')).listenForDevices(backend, port, door),
  );
  const gateway = await openGateway(backend, keeper.port);

  process.on('SIGTERM', () => void exit());
  // Code and pages that load later would come from the new version.
  watchFile(installation.stamp, { interval: UPGRADE_CHECK_MS }, () => {
    if ((readBuild() ?? build).id === build.id) return;
    restart('because the package changed').catch((error: unknown) => features.announce(messageOf(error)));
  });

  await keeper.request('ready', {});
  log.info(`Version ${build.version} serves ${url}`);
}
