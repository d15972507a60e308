/**
 * The loopback port and the Unix socket. The keeper listens on both and accepts on neither: each daemon
 * inherits them, so while there is none, connections wait in the kernel and nobody else can take the port.
 */
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { createServer, type ListenOptions } from 'node:net';
import { dirname, join } from 'node:path';
import { hasCode, messageOf } from '../contract/errors.ts';
import { readIfPresent, replaceFile, type Home } from '../platform/home.ts';
import { duplicate } from '../platform/libc.ts';

/** Below the ports that the kernel hands to outgoing connections, which could take ours while we are down. */
const PORT_RANGE = { first: 20_000, count: 12_000 };
const PORT_ATTEMPTS = 50;

/** macOS allows 104 bytes, Linux 108; the draft's name is one longer. */
const MAX_SOCKET_PATH_BYTES = 100;

async function listen(options: ListenOptions, beforeClose?: () => void) {
  const server = createServer((early) => early.destroy());
  await once(server.listen(options), 'listening');
  const address = server.address();
  const fd = duplicate(server);
  beforeClose?.();
  server.close();
  return { fd, port: typeof address === 'object' && address ? address.port : 0 };
}

async function openPort(home: Home, wanted?: number) {
  const stored = Number(readIfPresent(home.port)?.toString()) || undefined;
  const fixed = wanted ?? stored;
  const seed = createHash('sha256').update(home.root).digest().readUInt32BE();

  for (let attempt = 0; ; attempt++) {
    const port = fixed ?? PORT_RANGE.first + ((seed + attempt) % PORT_RANGE.count);
    try {
      const door = await listen({ host: '127.0.0.1', port });
      if (door.port !== stored) replaceFile(home.port, `${door.port}\n`);
      return door;
    } catch (error) {
      const inUse = hasCode(error, 'EADDRINUSE');
      if (inUse && fixed === undefined && attempt < PORT_ATTEMPTS) continue;
      const problem = inUse ? 'is in use by another program' : `cannot be opened (${messageOf(error)})`;
      throw new Error(`Port ${port} ${problem}. Free it, or choose another with \`skerry start --port N\`.`, {
        cause: error,
      });
    }
  }
}

async function openSocket(home: Home) {
  const fits = Buffer.byteLength(home.socket) <= MAX_SOCKET_PATH_BYTES;
  const path = fits ? home.socket : join(mkdtempSync('/tmp/skerry-'), 'skerry.sock');
  // Closing a server unlinks the name it was bound to, so it is bound to another and then moved.
  const draft = `${path}~`;
  rmSync(draft, { force: true });
  const { fd } = await listen({ path: draft }, () => {
    chmodSync(draft, 0o600);
    renameSync(draft, path);
  });
  return { fd, path, remove: () => rmSync(fits ? path : dirname(path), { recursive: true, force: true }) };
}

export async function openDoors(home: Home, port?: number) {
  return { port: await openPort(home, port), socket: await openSocket(home) };
}

export type Doors = Awaited<ReturnType<typeof openDoors>>;
