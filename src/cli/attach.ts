import { isDeepStrictEqual } from 'node:util';
import { nodeTransport } from '../client/node-transport.ts';
import { connectStreams } from '../client/streams.ts';
import { RESET_MODES } from '../contract/emulation.ts';
import { SkerryError } from '../contract/errors.ts';
import { MAX_COLS, MAX_ROWS } from '../contract/limits.ts';
import { call, findAddress } from './daemon-address.ts';
import { print } from './format.ts';
import { idNamed } from './names.ts';

/** Ctrl+], as a plain byte and as the kitty and xterm keyboard protocols send it. */
const DETACH = /\x1d|\x1b\[93(?::\d*)*;(?:5|69|133|197)(?::1)?u|\x1b\[27;5;93~/;

const ALTERNATE = { on: '\x1b[?1049h', off: '\x1b[?1049l' };
const CLEAR = '\x1b[H\x1b[2J';

export function ownSize() {
  const { columns, rows } = process.stdout;
  return { cols: Math.min(Math.max(columns || 80, 2), MAX_COLS), rows: Math.min(rows || 24, MAX_ROWS) };
}

export function requireTerminal() {
  if (process.stdin.isTTY && process.stdout.isTTY) return;
  throw new SkerryError(
    'BAD_REQUEST',
    'Attaching needs a terminal. From a script, use `skerry terminal read` and `skerry terminal write`.',
  );
}

/** Shows a terminal, or an agent's, inside this one. Resolves to the program's exit code, or to nothing on detaching. */
async function attach(id: string) {
  const { stdin, stdout } = process;
  const terminalId = (await call('agent.list', {})).agents.find((agent) => agent.id === id)?.terminalId ?? id;
  await call('terminal.wait', { id: terminalId, timeoutMs: 0 });
  requireTerminal();
  if (terminalId === process.env.SKERRY_TERMINAL)
    throw new SkerryError('BAD_REQUEST', 'This is that terminal. Attach to it from another.');

  // The first snapshot is then drawn for this size.
  await call('terminal.resize', { id: terminalId, ...ownSize() });

  let isAlternate = false;
  let isMisfit = false;
  const plainModes = () => (isAlternate ? ALTERNATE.off : '') + RESET_MODES;

  function show(bytes: Uint8Array, shown: () => void) {
    const output = Buffer.from(bytes);
    const [on, off] = [output.lastIndexOf(ALTERNATE.on), output.lastIndexOf(ALTERNATE.off)];
    if (on !== off) isAlternate = on > off;
    stdout.write(output, shown);
  }

  let streams: ReturnType<typeof connectStreams> | undefined;
  try {
    return await new Promise<{ exitCode?: number } | undefined>((resolve, reject) => {
      streams = connectStreams(nodeTransport(findAddress()), (reach) => {
        if (reach === 'refused') reject(new SkerryError('FORBIDDEN', 'Only the person may attach to a terminal.'));
        if (reach === 'offline') call('daemon.status', {}).catch(reject);
      });
      const view = streams.watch(terminalId, {
        reset(size) {
          stdout.write(plainModes() + CLEAR);
          isAlternate = false;
          isMisfit = !isDeepStrictEqual(size, ownSize());
        },
        output: show,
        // What was drawn for another viewer's size is drawn afresh once the size is ours again.
        resize(size) {
          if (!isDeepStrictEqual(size, ownSize())) isMisfit = true;
          else if (isMisfit) view.deepen(0);
        },
        exit: (exitCode) => resolve({ exitCode }),
        failure: (failure) => reject(SkerryError.from(failure)),
      });
      view.fit(ownSize(), true);
      stdout.on('resize', () => view.fit(ownSize(), true));
      stdin
        .setRawMode(true)
        .on('data', (bytes: Buffer) => (DETACH.test(bytes.toString('latin1')) ? resolve(undefined) : view.type(bytes)));
    });
  } finally {
    streams?.close();
    stdin.setRawMode(false).pause();
    stdout.write(`${plainModes()}\x1b[?25h\n`);
  }
}

export async function attachTo(name: string) {
  const id = await idNamed('attach', name);
  const ended = await attach(id);
  const code = ended?.exitCode === undefined ? '' : ` with ${ended.exitCode}`;
  print(ended ? `[${id} exited${code}]` : `[detached; ${id} runs on]`);
  process.exitCode = ended?.exitCode ?? 0;
}
