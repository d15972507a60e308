/** From a key to its echo in a viewer's emulator, over a WebSocket. A flood is `yes` in a second watched terminal. */
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import headless from '@xterm/headless';
import { WebSocket } from 'ws';
import { nodeTransport } from '../../src/client/node-transport.ts';
import { connectStreams } from '../../src/client/streams.ts';
import { writeNow } from '../../src/features/terminals/emulator-internals.ts';
import { median, ms, percentile, sample } from '../measure.ts';
import { SIZE } from './peers.ts';

const ROUNDS = 5;
const KEYS_A_ROUND = 50;
const KEY_GAP_MS = 8;
const FLOOD_MS = 300;
const BATCH_MS = 16;

/** `attach` gets a function for each piece of output, and returns one that types. */
async function viewer(attach) {
  const emulator = new headless.Terminal({ ...SIZE, allowProposedApi: true });
  const parsed = new EventEmitter();
  const type = await attach((bytes: Uint8Array) => {
    writeNow(emulator, bytes);
    parsed.emit('output');
  }, emulator);

  /** Types, and gives the time until the cursor's row reads `line`. */
  async function until(keys: string, line: string) {
    const start = performance.now();
    const row = () => emulator.buffer.active.getLine(emulator.buffer.active.baseY + emulator.buffer.active.cursorY);
    type(keys);
    while (row().translateToString(true).trimEnd() !== line)
      await once(parsed, 'output', { signal: AbortSignal.timeout(30_000) });
    return performance.now() - start;
  }
  await until('', '$');
  return { type, until };
}

async function echoes(shell) {
  const times = [];
  for (let count = 1; count <= KEYS_A_ROUND; count++) {
    times.push(await shell.until('x', `$ ${'x'.repeat(count)}`));
    await sleep(KEY_GAP_MS);
  }
  await shell.until('\x15', '$');
  return times;
}

async function measure(ours, tmux, streams, bridged) {
  const ids = [];
  // While actions are timed, the flood is received but not emulated, or the figure would be this process's own.
  let emulating = true;
  const own = () =>
    viewer(async (show, emulator) => {
      ids.push(await ours.open('exec bash'));
      const output = (bytes, shown) => [emulating && show(bytes), shown()];
      return streams.watch(ids.at(-1), { output, reset: () => emulator.reset(), resize() {} }).type;
    });
  const attached = async () => bridged([...tmux.command, 'attach', '-t', await tmux.open('exec bash')]);
  const side = async (open) => ({ shell: await open(), noisy: await open(), quiet: [], flood: [], interrupt: [] });
  const [skerry, peer] = [await side(own), await side(attached)];
  const act = (count: number) => (count % 2 ? ours.read(ids[1]) : ours.call('workspace.state', {}));
  const actions = [];

  for (let round = 0; round < ROUNDS; round++) {
    for (const { shell, noisy, quiet, flood, interrupt } of [skerry, peer]) {
      quiet.push(...(await echoes(shell)));
      noisy.type('yes\r');
      await sleep(FLOOD_MS);
      flood.push(...(await echoes(shell)));
      emulating = false;
      if (noisy === skerry.noisy) actions.push(...(await sample(KEYS_A_ROUND, act)));
      emulating = true;
      interrupt.push(await noisy.until('\x03', '$'));
    }
  }
  return { skerry, peer, actions, batched: await echoes(await bridged(['bash'], BATCH_MS)) };
}

function rowsOf({ skerry, peer, actions, batched }) {
  const beside = (work: string, key: string) => {
    const [own, other] = [median(skerry[key]), median(peer[key])];
    const figure = `${(own / other).toFixed(2)}x the time`;
    return {
      work,
      ours: ms(own),
      peer: `tmux behind a WebSocket ${ms(other)}`,
      figure,
      target: 'under 1.5x',
      met: own < 1.5 * other,
    };
  };
  const under50 = (work: string, time: number, other = '') => ({
    work,
    ours: ms(time),
    peer: other,
    figure: ms(time),
    target: 'under 50 ms',
    met: time < 50,
  });
  const gain = median(batched) / median(skerry.quiet);
  return [
    beside('Key to echo, quiet, median', 'quiet'),
    beside('Key to echo, beside a flood, median', 'flood'),
    {
      work: 'Key to echo, quiet, against batching',
      ours: ms(median(skerry.quiet)),
      peer: `${BATCH_MS} ms batches ${ms(median(batched))}`,
      figure: `${gain.toFixed(1)}x faster`,
      target: '10x or more',
      met: gain >= 10,
    },
    under50(
      'Ctrl-C to prompt in a flood, median',
      median(skerry.interrupt),
      `tmux behind a WebSocket ${ms(median(peer.interrupt))}`,
    ),
    under50('An action during a flood, p99', percentile(actions, 0.99)),
  ];
}

export async function echoRows(ours, tmux) {
  const path = join(ours.root, 'bridge.sock');
  const bridge = spawn(
    process.execPath,
    ['--import', import.meta.resolve('tsx'), join(import.meta.dirname, 'bridge.ts'), path],
    {
      cwd: ours.project,
      env: ours.env,
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
  const streams = connectStreams(nodeTransport({ socket: ours.session().socket }));
  const bridged = (command: string[], batchMs?: number) =>
    viewer(async (show) => {
      const wanted = encodeURIComponent(JSON.stringify({ command, size: SIZE, batchMs }));
      const socket = new WebSocket(`ws://localhost/${wanted}`, { createConnection: () => connect(path) });
      await once(socket.on('message', show), 'open');
      return (keys: string) => socket.send(keys);
    });
  try {
    await once(bridge.stdout, 'data');
    return rowsOf(await measure(ours, tmux, streams, bridged));
  } finally {
    streams.close();
    bridge.kill();
  }
}
