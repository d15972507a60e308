/** An app runs in a terminal, which gives it its output, its sandbox and a life beyond the daemon's. This keeps it running. */
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { createServer, type AddressInfo } from 'node:net';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from '../../contract/app.ts';
import type { Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import { HUNG_UP } from '../../contract/keeper.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { inheritable, type Env } from '../../platform/environment.ts';
import type { TerminalsFeature } from '../terminals/index.ts';

export const COMMAND = 'node server.js';

/** The pause before each further start. An app that ends early this often in a row is left as it is. */
const RETRY_DELAYS_MS = [200, 1000, 3000];
const STEADY_MS = 30_000;

const START_MS = 15_000;
const POLL_MS = 50;

export type Row = Omit<App, 'url' | 'status'> & { port: number; wanted: number };

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export const answers = (url: string) =>
  fetch(url, { redirect: 'manual', signal: AbortSignal.timeout(START_MS) }).then(
    (response) => {
      void response.body?.cancel();
      return true;
    },
    () => false,
  );

export function superviseApps({ db, events, keeper, log }: Kernel, terminals: TerminalsFeature) {
  const tries = new Map<string, { count: number; at: number }>();
  const rows = () => db.all<Row>('SELECT * FROM apps ORDER BY rowid');
  const want = (id: string, wanted: boolean) =>
    void db.run('UPDATE apps SET wanted = ? WHERE id = ?', Number(wanted), id);

  /** In a sandbox it is reached through another port if its own was taken outside. */
  function appOf({ port, wanted, ...row }: Row): App {
    const { status, ports = [] } = terminals.find(row.terminalId) ?? {};
    const url = `http://127.0.0.1:${ports.find(({ inside }) => inside === port)?.port ?? port}/`;
    if (status === 'running') return { ...row, url, status };
    return { ...row, url, status: wanted ? 'failed' : 'stopped' };
  }

  function runOf({ port }: Row, env: Env) {
    const modules = dirname(dirname(createRequire(import.meta.filename).resolve('better-sqlite3/package.json')));
    return {
      file: process.execPath,
      args: ['server.js'],
      env,
      ownEnv: { PORT: String(port), HOST: '127.0.0.1', NODE_PATH: modules },
    };
  }

  async function restart(row: Row, env?: Env, by?: Caller) {
    const before = (await keeper.request('environment', { id: row.terminalId })).env;
    await terminals.restart(row.terminalId, runOf(row, env ?? before ?? inheritable(process.env)), by);
  }

  async function revive({ id }: Row) {
    const last = tries.get(id);
    const count = last && Date.now() - last.at < STEADY_MS ? last.count + 1 : 0;
    tries.set(id, { count, at: Date.now() });
    if (count >= RETRY_DELAYS_MS.length) return;
    await sleep(RETRY_DELAYS_MS[count], undefined, { ref: false });
    const row = rows().find((each) => each.id === id);
    if (row && appOf(row).status === 'failed') await restart(row);
  }

  function onRest(row: Row) {
    const { status, exitCode } = terminals.find(row.terminalId) ?? {};
    if (!row.wanted || status !== 'exited') return;
    if (exitCode === HUNG_UP && !terminals.wasInterrupted(row.terminalId)) void db.surely(() => want(row.id, false));
    else revive(row).catch((error: unknown) => log.error(`${row.id} could not be started again`, error));
  }

  events.derive(
    (change) => change.type === 'terminal.removed' && db.run('DELETE FROM apps WHERE terminalId = ?', change.id),
  );
  events.subscribe((event) => {
    if (event.type !== 'terminal.changed' || event.terminal.status !== 'exited') return;
    rows()
      .filter(({ terminalId }) => terminalId === event.terminal.id)
      .forEach(onRest);
  });
  db.run(
    'DELETE FROM apps WHERE terminalId NOT IN (SELECT value FROM json_each(?))',
    JSON.stringify(terminals.list().map(({ id }) => id)),
  );
  rows().forEach(onRest);

  /** Resolves once it answers. */
  async function serving(row: Row) {
    for (
      const deadline = Date.now() + START_MS;
      appOf(row).status === 'running' && Date.now() < deadline;
      await sleep(POLL_MS)
    )
      if (await answers(appOf(row).url)) return appOf(row);
    throw new SkerryError(
      'BAD_REQUEST',
      `The app ${row.id} does not answer. terminal.read on ${row.terminalId} shows why.`,
    );
  }

  return {
    rows,
    appOf,

    async open(row: Row, env: Env, caller: Caller) {
      const { terminalId: id, title, folder: cwd, owner } = row;
      const opening = { id, title, cwd, owner, command: COMMAND, sandbox: terminals.sandboxOf(caller) };
      await terminals.open(opening, runOf(row, env), caller, () => db.put('apps', row));
      return serving(row);
    },

    async start(row: Row, env: Env | undefined, caller: Caller) {
      want(row.id, false);
      tries.delete(row.id);
      await restart(row, env, caller);
      want(row.id, true);
      return serving({ ...row, wanted: 1 });
    },

    stop({ id, terminalId }: Row) {
      want(id, false);
      tries.delete(id);
      return terminals.close(terminalId);
    },
  };
}
