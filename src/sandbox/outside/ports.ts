/** Carries connections between a sandbox's own loopback and the machine's. What the inside says is not trusted. */
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer, Server, Socket, type AddressInfo } from 'node:net';
import pLimit from 'p-limit';
import { MAX_SERVED_PORTS } from '../../contract/limits.ts';
import type { Served } from '../../contract/sandbox.ts';
import type { Inward, Outward } from '../channel.ts';

/** The system's own services lie below. */
const isUsersPort = (port: number) => Number.isInteger(port) && port >= 1024 && port <= 65_535;

function pipe(from: Socket, to: Socket) {
  from.allowHalfOpen = true;
  from.setNoDelay().pipe(to);
  from.on('error', () => to.destroy());
}

function join(one: Socket, other: Socket) {
  pipe(one, other);
  pipe(other, one);
}

export function carryPorts(child: ChildProcess, doors: number[], onChange: (served: Served[]) => void) {
  const servers = new Map<number, Server>();
  const waiting = new Map<number, Socket>();
  const inOrder = pLimit(1);
  let lastId = 0;

  async function serve(port: number) {
    const server = createServer({ pauseOnConnect: true, allowHalfOpen: true }, (socket) => {
      waiting.set(++lastId, socket);
      socket.on('error', () => undefined);
      child.send({ type: 'connect', id: lastId, port } satisfies Inward, () => undefined);
    });
    const listen = (at: number) => once(server.listen(at, '127.0.0.1'), 'listening');
    await listen(isUsersPort(port) ? port : 0).catch(() => listen(0));
    servers.set(port, server);
  }

  async function update(ports: number[]) {
    for (const [port, server] of servers) if (!ports.includes(port) && servers.delete(port)) server.close();
    for (const port of ports) if (!servers.has(port)) await serve(port);
    onChange([...servers].map(([inside, server]) => ({ inside, port: (server.address() as AddressInfo).port })));
  }

  child.on('message', (message: Outward, handle) => {
    if (message.type === 'door' && handle instanceof Server && doors.includes(message.port)) {
      handle.on('connection', (socket) => join(socket, connect(message.port, 'localhost')));
    } else if (message.type === 'listening') {
      // A port that cannot be served is no reason to end the sandbox.
      inOrder(update, message.ports.slice(0, MAX_SERVED_PORTS)).catch(() => undefined);
    } else if (message.type === 'connected') {
      const socket = waiting.get(message.id);
      waiting.delete(message.id);
      if (socket && handle instanceof Socket) join(socket, handle);
      else socket?.destroy();
    }
  });
}
