import type { Caller } from '../../contract/caller.ts';
import { RESET_MODES } from '../../contract/emulation.ts';
import { SkerryError } from '../../contract/errors.ts';
import { HUNG_UP, type Program } from '../../contract/keeper.ts';
import { MAX_RUNNING_TERMINALS } from '../../contract/limits.ts';
import type { Size, Terminal } from '../../contract/terminal.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { createTopic, waitFor } from '../../kernel/topic.ts';
import type { Env } from '../../platform/environment.ts';
import { workingFolderOf } from '../../platform/processes.ts';
import { removeDrops } from './drops.ts';
import type { History } from './history.ts';
import { LiveTerminal, type Surroundings } from './live-terminal.ts';
import type { Exit, Records } from './records.ts';
import type { Screen } from './screen.ts';
import { sourceOf } from './search.ts';
import { isOwnShell, terminalEnvironment } from './shell.ts';
import { createTurns } from './turns.ts';

export const DEFAULT_SIZE: Size = { cols: 100, rows: 30 };

/** `env` is inherited, and so is cleaned first; `ownEnv` is added as it is. */
export type Run = Pick<Program, 'file' | 'args' | 'env'> & Pick<Confinement, 'agent'> & { ownEnv?: Env };

export type Confinement = {
  id: string;
  project: string;
  env: Env;
  agent?: { id: string; provider: string; baseUrl?: string };
};

/** Gives the program that runs a command in a sandbox, or throws if there can be none. */
export type Confine = (confinement: Confinement, command: string[]) => Pick<Program, 'file' | 'args' | 'env'>;

export type Opening = Pick<Terminal, 'id' | 'title' | 'command' | 'cwd' | 'owner' | 'agentId' | 'sandbox'> &
  Partial<Size>;

/** How soon after output a shell's folder is looked up. macOS has to start a program for that. */
const FOLDER_DELAY_MS = process.platform === 'linux' ? 200 : 3000;

/** Hang-up, kill and termination: a shutdown may reach a program before it reaches the keeper. */
const SHUTDOWN_CODES = new Set([HUNG_UP, 137, 143]);

const MAX_KEY_BYTES = 32;

/** Output that undoes what the last program left on, and moves below all that it wrote. */
function freshStart({ isAlternate, core }: Screen) {
  const { lines, ybase } = core.buffers.normal;
  const isBlank = (y: number) =>
    lines
      .get(ybase + y)
      .translateToString(true)
      .trim() === '';
  let used = core.rows;
  while (used > 0 && isBlank(used - 1)) used--;
  return `\x18${isAlternate ? '\x1b[?1049l' : ''}${RESET_MODES}${used ? `\x1b[${used}H\r\n` : '\x1b[H'}`;
}

/** The terminals' lives: keeps the records, the keeper's children and the screens in step. */
export function createTerminals(
  kernel: Kernel,
  records: Records,
  confine: Confine,
  given: Pick<Surroundings, 'colours' | 'isOnDisk'>,
) {
  const { keeper, events, home, db, log, searchIndex } = kernel;
  const around = { ...given, keeper, log, takeTurn: createTurns(), onQuiet: index };
  const screens = new Map<string, Promise<LiveTerminal>>();
  const closing = new Set<string>();
  const typing = createTopic<{ id: string; data: string; by: Caller }>();

  function onExit(id: string, exit: Exit) {
    const interrupted = !closing.has(id) && (exit.interrupted || SHUTDOWN_CODES.has(exit.exitCode ?? 0));
    void db.surely(() => records.find(id)?.status === 'running' && records.markExit(id, { ...exit, interrupted }));
  }

  async function noteFolder(id: string) {
    const terminal = records.find(id);
    const cwd = terminal?.status === 'running' ? await workingFolderOf(terminal.pid) : undefined;
    if (cwd && cwd !== terminal?.cwd && records.find(id)) records.update(id, { cwd });
  }

  async function history(id: string): Promise<History> {
    return { ...(await keeper.request('state', { id })), keeper, marks: records.sizes(id) };
  }

  /** What must stay off the disk is not indexed either. */
  function index(id: string) {
    searchIndex.update(
      id,
      async () => sourceOf(await history(id)),
      () => given.isOnDisk() && records.find(id) !== undefined,
    );
  }

  async function openScreen(terminal: Terminal) {
    const { id } = terminal;
    let folderTimer: NodeJS.Timeout | undefined;
    const followFolder = () => {
      folderTimer = undefined;
      void noteFolder(id);
    };
    return LiveTerminal.open(await history(id), around, (news) => {
      if (news.type === 'exit') onExit(id, news);
      else if (isOwnShell(terminal)) folderTimer ??= setTimeout(followFolder, FOLDER_DELAY_MS);
    });
  }

  /** A terminal that has exited gets its screen back only when someone looks. */
  function live(id: string) {
    const screen = screens.get(id) ?? openScreen(records.get(id));
    screens.set(id, screen);
    return screen;
  }

  /** Every start goes by the terminal's record, so no restart leaves its sandbox. */
  function programOf({ id, cwd, owner, sandbox: project }: Opening, { file, args, agent, ownEnv, ...run }: Run) {
    const env = { ...terminalEnvironment(run.env, home, id, cwd), ...ownEnv };
    if (project === undefined) return { file, args, env };
    // The socket, which would tell whose terminal it is, cannot be reached from inside.
    if (!agent) Object.assign(env, { SKERRY_URL: kernel.url, SKERRY_TOKEN: kernel.callers.tokenFor(owner) });
    return confine({ id, project, agent, env }, [file, ...args]);
  }

  async function spawn(opening: Opening & Size, run: Run, preamble = '') {
    const { id, cwd, cols, rows } = opening;
    if (records.countRunning() >= MAX_RUNNING_TERMINALS) {
      throw new SkerryError(
        'BUSY',
        `${MAX_RUNNING_TERMINALS} terminals are running, which is the limit. Close some first.`,
      );
    }
    const program = { ...programOf(opening, run), cwd, size: { cols, rows } };
    kernel.masker.learn(program.env);
    const { pid = 0 } = await keeper.request('spawn', { id, program }, Buffer.from(preamble));
    return pid;
  }

  /** `alongside` joins the transaction that records the terminal. */
  async function open(opening: Opening, run: Run, by: Caller, alongside?: () => void) {
    const { id, cols = DEFAULT_SIZE.cols, rows = DEFAULT_SIZE.rows } = opening;
    const pid = await spawn({ ...opening, cols, rows }, run);
    try {
      db.transaction(() => {
        records.save({ ...opening, cols, rows, pid, status: 'running', restore: true, createdAt: Date.now() }, by);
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
    if (records.get(id).status === 'exited') return;
    await live(id);
    closing.add(id);
    await keeper.request('end', { id });
    await waitFor(events.subscribe, () => records.find(id)?.status !== 'running' || undefined, {});
    closing.delete(id);
  }

  async function restart(id: string, run: Run, by?: Caller, alongside?: () => void) {
    await close(id);
    const preamble = await (await live(id)).look(freshStart);
    records.setRunStart(id, (await history(id)).end);
    const pid = await spawn(records.get(id), run, preamble);
    await db.surely(() => {
      records.setTypedLine(id, '');
      records.markRunning(id, pid, by);
      alongside?.();
    });
    // A short program's exit may have come with the reply, while the record still said `exited`.
    const now = await keeper.request('state', { id });
    if (!now.running) onExit(id, now);
  }

  async function remove(id: string, by?: Caller, alongside?: () => void) {
    await close(id);
    const screen = screens.get(id);
    db.transaction(() => {
      records.remove(records.get(id).id, by);
      searchIndex.forget(id);
      alongside?.();
    });
    screens.delete(id);
    const opened = await screen;
    await keeper.forget(id);
    opened?.dispose();
    await removeDrops(home, id);
  }

  async function resize(id: string, { cols, rows }: Size, by?: Caller) {
    const terminal = await live(id);
    const { size, offset } = terminal;
    if (size.cols === cols && size.rows === rows) return;
    // A person needs a usable terminal most when the disk is full.
    void db.surely(() => {
      records.markSize(id, { offset, cols, rows });
      records.update(id, { cols, rows }, by);
    });
    terminal.resize({ cols, rows });
    await keeper.request('resize', { id, size: { cols, rows } });
    const { start } = await keeper.request('state', { id });
    void db.surely(() => records.pruneSizes(id, start));
  }

  /** Without `by`, Skerry itself is typing. */
  async function write(id: string, data: Buffer | string, by?: Caller) {
    await live(id);
    if (by) typing.publish({ id, data: data.toString(), by });
    await keeper.request('write', { id }, Buffer.from(data));
  }

  /** From a viewer. A key gets no reply, which would hold up its echo; a paste that is refused says so. */
  async function type(id: string, bytes: Buffer, by: Caller) {
    if (bytes.length > MAX_KEY_BYTES) return write(id, bytes, by);
    await live(id);
    keeper.sendKeys(id, bytes);
    return typing.publish({ id, data: bytes.toString(), by });
  }

  /** Only a program that has set mode 2031 hears of it. */
  async function reportScheme(id: string, report: string) {
    const isHeard = await (await live(id)).look(({ core }) => core.coreService.decPrivateModes.colorSchemeUpdates);
    if (isHeard) keeper.sendKeys(id, Buffer.from(report));
  }

  return {
    open,
    close,
    restart,
    remove,
    resize,
    write,
    type,
    reportScheme,
    live,
    history,
    index,
    onTyping: typing.subscribe,
  };
}

export type Terminals = ReturnType<typeof createTerminals>;
