/** The plain design, as a page's script: one xterm.js for each card, on a plane that the wheel moves. */
import { Terminal } from '@xterm/xterm';
import { connectStreams } from '../src/client/streams.ts';
import { browserTransport } from '../src/web/session/transport.ts';

function showCards(cards, camera) {
  const streams = connectStreams(browserTransport(localStorage.getItem('skerry.token'), () => undefined));
  document.body.style.cssText = 'margin: 0; height: 100vh; overflow: hidden; background: #0e1013';
  document.body.innerHTML = '<div class="plane" style="transform-origin: 0 0"></div>';
  const plane = document.querySelector<HTMLElement>('.plane');

  function move({ deltaX = 0, deltaY = 0 }) {
    plane.style.transform = `translate(${(camera.x -= deltaX)}px, ${(camera.y -= deltaY)}px) scale(${camera.zoom})`;
  }
  move({});
  addEventListener('wheel', move);

  for (const { id, x, y, width, height } of cards) {
    const card = plane.appendChild(document.createElement('article'));
    card.style.cssText = `position: absolute; left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px; overflow: clip`;
    const xterm = new Terminal({ fontSize: 13, fontFamily: 'monospace' });
    xterm.open(card);
    const resize = ({ cols, rows }) => xterm.resize(cols, rows);
    streams.watch(id, {
      reset(size) {
        xterm.reset();
        resize(size);
      },
      resize,
      output: (bytes, shown) => xterm.write(bytes, shown),
    });
  }
}

Object.assign(globalThis, { showCards });
