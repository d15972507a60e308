/** A web site on loopback, for the shared browser. `localhost` reaches it too, as another site. */
import { once } from 'node:events';
import { createServer } from 'node:http';

export async function startSite() {
  const pages: string[] = [];
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://site');
    const isRepeat = requests.includes(request.url);
    requests.push(request.url);
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (pathname === '/slow') return void setTimeout(() => response.end('answered'), Number(searchParams.get('ms')));
    if (pathname === '/moved') return void response.writeHead(302, { location: '/slow' }).end();
    if (pathname === '/broken' || (searchParams.has('once') && isRepeat)) return void request.socket.destroy();
    if (pathname === '/endless') {
      const timer = setInterval(() => response.write('<p>and on</p>'.repeat(100)), 20);
      return void response.on('close', () => clearInterval(timer));
    }
    if (pathname === '/report.csv') response.setHeader('content-disposition', 'attachment');
    response.end(pathname === '/report.csv' ? 'a,b' : (pages[Number(pathname.slice(1))] ?? ''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as { port: number };

  return {
    requests,
    host: `127.0.0.1:${port}`,
    /** Serves a page, and gives its address. `say(text)` in it shows a result. */
    page(html: string, hostname = '127.0.0.1') {
      const say = `<script>var say = (text) => document.body.append(Object.assign(document.createElement('p'), { textContent: text }))</script>`;
      return `http://${hostname}:${port}/${pages.push(`<!doctype html>${say}<body>${html}`) - 1}`;
    },
    close: () => void server.close().closeAllConnections(),
  };
}
