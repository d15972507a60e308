import type { Failure } from '../contract/errors.ts';
import { duplicate } from '../platform/libc.ts';
import type { Doors } from './doors.ts';

const STATE = 'The daemon cannot start; terminals and agents are still running.';

/** Whole in itself, because the installation may be what is broken. It reloads once the canvas answers instead. */
const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Skerry could not start</title>
<style>
  :root { color-scheme: dark light; }
  body { display: grid; place-items: center; min-height: 100vh; margin: 0; font: 14px/22px system-ui, sans-serif;
    background: light-dark(#eef0f4, #0e1013); color: light-dark(#171a20, #e7eaf0); }
  main, pre { border: 1px solid light-dark(#d9dde5, #2a2f38); border-radius: 12px; }
  main { max-width: 420px; margin: 16px; padding: 28px; background: light-dark(#fff, #16191e); }
  h1 { margin: 0; font-size: 20px; font-weight: 600; }
  p { margin: 16px 0 8px; color: light-dark(#566070, #98a1b0); }
  pre { margin: 0; padding: 6px 12px; border-radius: 7px; background: light-dark(#fafbfc, #111317); user-select: all; }
</style>
<main>
  <h1>Skerry could not start</h1>
  <p>Your terminals and agents are still running. This page returns to them once Skerry is back.</p>
  <p>To see the cause and try again, run:</p>
  <pre>skerry start</pre>
  <p>To check the installation and find the log:</p>
  <pre>skerry doctor</pre>
</main>
<script>
  const look = () => fetch('', { method: 'HEAD' }).then(({ status }) => status === 503 || location.reload(), () => {});
  setInterval(look, 2000);
</script>
</html>`;

const PAGE_HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy':
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; connect-src 'self'; frame-ancestors 'none'",
};

/** While no daemon can start, answers every request by saying so. Returns a function that stops doing so. */
export async function explainOutage(doors: Doors, reason: string) {
  const { createServer } = await import('node:http');

  function serve(fd: number, message: string) {
    const failure: Failure = { code: 'UNAVAILABLE', message };
    return createServer((request, response) => {
      const forPerson = request.headers.accept?.includes('text/html');
      response.writeHead(503, {
        connection: 'close',
        'cache-control': 'no-store',
        ...(forPerson ? PAGE_HEADERS : { 'content-type': 'application/json' }),
      });
      response.end(forPerson ? PAGE : JSON.stringify(failure));
    }).listen({ fd: duplicate(fd) });
  }

  const servers = [
    serve(doors.socket.fd, `${STATE} ${reason}\nRun \`skerry start\` to try again.`),
    // Anyone on this machine can reach the port, so the reason, which may name paths, is left out.
    serve(doors.port.fd, `${STATE} Run \`skerry start\` to see why and to try again.`),
  ];
  return () => servers.forEach((server) => server.close());
}
