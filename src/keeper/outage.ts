import type { Failure } from '../contract/errors.ts';
import { duplicate } from '../platform/libc.ts';
import type { Doors } from './doors.ts';

/** While no daemon can start, answers every request with the reason. Returns a function that stops doing so. */
export async function explainOutage(doors: Doors, reason: string) {
  const { createServer } = await import('node:http');

  function serve(fd: number, message: string) {
    const failure: Failure = { code: 'UNAVAILABLE', message };
    return createServer((request, response) => {
      const forPerson = request.headers.accept?.includes('text/html');
      response.writeHead(503, {
        connection: 'close',
        'content-type': forPerson ? 'text/plain; charset=utf-8' : 'application/json',
      });
      response.end(forPerson ? message : JSON.stringify(failure));
    }).listen({ fd: duplicate(fd) });
  }

  const state = 'The daemon cannot start; terminals and agents are still running.';
  const servers = [
    serve(doors.socket.fd, `${state} ${reason}\nRun \`skerry start\` to try again.`),
    // Anyone on this machine can reach the port, so the reason, which may name paths, is left out.
    serve(doors.port.fd, `${state} Run \`skerry start\` to see why and to try again.`),
  ];
  return () => servers.forEach((server) => server.close());
}
