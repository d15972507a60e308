import type { Caller } from '../../contract/caller.ts';
import { RESET_MODES } from '../../contract/emulation.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Program } from '../../contract/keeper.ts';
import { MAX_RUNNING_TERMINALS } from '../../contract/limits.ts';
import type { Size, Terminal } from '../../contract/terminal.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { createTopic, waitFor } from '../../kernel/topic.ts';
import type { Env } from '../../platform/environment.ts';
import { LiveTerminal } from './live-terminal.ts';
import type { Records } from './records.ts';
import { terminalEnvironment } from './shell.ts';

export const DEFAULT_SIZE: Size = { cols: 100, rows: 30 };

/** `env` is inherited, and so is cleaned first; `ownEnv` is added as it is. */
export type Run = Pick<Program, 'file' | 'args' | 'env'> & { ownEnv?: Env };

export type Opening = Pick<Terminal, 'id' | 'title' | 'command' | 'cwd' | 'owner' | 'agentId'> & Partial<Size>;

/** The terminals' lives: keeps the records, the keeper's children and the screens in step. */
export function createTerminals(kernel: Kernel, records: Records) {
  const { keeper, events, home, db } = kernel;
  const screens = new Map<string, Promise<LiveTerminal>>();
  const typing = createTopic<{ id: string; data: string; by: Caller }>();

  function onExit(id: string, exitCode?: number) {
    if (records.find(id)?.status === 'running') records.update(id, { status: 'exited', exitCode });
  }

  /** A terminal that has exited gets its screen back only when someone looks. */
  function live(id: string) {
    records.get(id);
    const open = async () =>
      LiveTerminal.open(await keeper.request('state', { id }), kernel, records, (exitCode) => onExit(id, exitCode));
    const screen = screens.get(id) ?? open();
    screens.set(id, screen);
    return screen;
  }

  async function spawn({ id, cwd, cols, rows }: Opening & Size, { file, args, env, ownEnv }: Run, preamble = '') {
    if (records.countRunning() >= MAX_RUNNING_TERMINALS) {
      throw new SkerryError(
        'BUSY',
        `${MAX_RUNNING_TERMINALS} terminals are running, which is the limit. Close some first.`,
      );
    }
    const program = {
      file,
      args,
      cwd,
      size: { cols, rows },
      env: { ...terminalEnvironment(env, home, id, cwd), ...ownEnv },
    };
    const { pid = 0 } = await keeper.request('spawn', { id, program }, Buffer.from(preamble));
    return pid;
  }

  /** `alongside` joins the transaction that records the terminal. */
  async function open(opening: Opening, run: Run, by: Caller, alongside?: () => void) {
    const { id, cols = DEFAULT_SIZE.cols, rows = DEFAULT_SIZE.rows } = opening;
    const pid = await spawn({ ...opening, cols, rows }, run);
    try {
      db.transaction(() => {
        records.save({ ...opening, cols, rows, pid, status: 'running', createdAt: Date.now() }, by);
        records.markSize(id, { offset: 0, cols, rows });
        alongside?.();
      });
    } catch (error) {
      await keeper.forget(id);
      throw error;
    }
    await live(id);
  }

  async function close(id: string) {
    records.get(id);
    await keeper.request('end', { id });
    await waitFor(events.subscribe, () => records.find(id)?.status !== 'running' || undefined, {});
  }

  async function restart(id: string, run: Run, by: Caller) {
    await close(id);
    const { screen } = await live(id);
    const leaveAlternate = screen.isAlternate ? '\x1b[?1049l' : '';
    const pid = await spawn(records.get(id), run, `\x18${leaveAlternate}${RESET_MODES}\r\n`);
    records.setTypedLine(id, '');
    records.update(id, { pid, status: 'running', exitCode: undefined }, by);
  }

  async function remove(id: string, by: Caller, alongside?: () => void) {
    await close(id);
    const screen = screens.get(id);
    db.transaction(() => {
      records.remove(records.get(id).id, by);
      alongside?.();
    });
    screens.delete(id);
    const opened = await screen;
    await keeper.forget(id);
    opened?.dispose();
  }

  async function resize(id: string, { cols, rows }: Size, by?: Caller) {
    const terminal = await live(id);
    const { size, offset } = terminal.screen;
    if (size.cols === cols && size.rows === rows) return;
    db.transaction(() => {
      records.markSize(id, { offset, cols, rows });
      records.update(id, { cols, rows }, by);
    });
    terminal.resize({ cols, rows });
    await keeper.request('resize', { id, size: { cols, rows } });
  }

  /** Without `by`, Skerry itself is typing. */
  async function write(id: string, data: Buffer | string, by?: Caller) {
    await live(id);
    if (by) typing.publish({ id, data: data.toString(), by });
    await keeper.request('write', { id }, Buffer.from(data));
  }

  /** Reconciles the records with the keeper, which may have run on without us, or may be new. */
  async function recover() {
    const all = records.list();
    await keeper.request('retain', { ids: all.map(({ id }) => id) });
    const reconcile = async ({ id, status, cols, rows }: Terminal) => {
      const { running, pid, exitCode } = await keeper.request('state', { id });
      if (!running) return onExit(id, exitCode);
      // The last daemon may have died between telling the keeper and recording it, or the other way round.
      if (status === 'exited') records.update(id, { pid, status: 'running', exitCode: undefined });
      await keeper.request('resize', { id, size: { cols, rows } });
      return void live(id);
    };
    await Promise.all(all.map(reconcile));
  }

  return { open, close, restart, remove, resize, write, live, recover, onTyping: typing.subscribe };
}

export type Terminals = ReturnType<typeof createTerminals>;
