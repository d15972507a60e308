/** Panning over a hundred busy terminals in Chromium, through the real daemon, beside a page with one xterm.js for each. */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build } from 'vite';
import { NEW_SIZES, SIDES } from '../src/contract/limits.ts';
import { launchBrowser, newPage, openCanvas, startAt } from '../test/harness/browser.ts';
import { ROOT } from '../test/harness/sandbox.ts';
import { median, withSkerry, type Row } from './measure.ts';
import { redrawingIn } from './terminals/many.ts';

const SIDE = 10;
const GAP = 16;
const WINDOW = { width: 1600, height: 1000 };

/** Just above the zoom at which cards become summaries, so that as many as can be are painted. */
const ZOOM = 0.46;

const ROUNDS = 3;
const WARM_MS = 2000;
const PAN_MS = 4000;

/** The camera goes round a circle once in each round. */
const SCENES = [
  { name: 'cards of the default size', ...NEW_SIZES.card, size: { cols: 100, rows: 30 }, radius: 400 },
  {
    name: 'cards of the least size',
    width: SIDES.terminal.minWidth,
    height: SIDES.terminal.minHeight,
    size: { cols: 100, rows: 12 },
    radius: 60,
  },
];

/** Runs in the page. A painted card's text changes with each painting of it. */
async function pan({ radius, durationMs }) {
  const target = document.querySelector('.react-flow__pane, .plane');
  const inSight = [...document.querySelectorAll('article')].filter((card) => {
    const { left, right, top, bottom } = card.getBoundingClientRect();
    return right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
  });
  const paints = new Map<Node, number>();
  const observer = new MutationObserver((changes) => {
    for (const change of changes) paints.set(change.target, (paints.get(change.target) ?? 0) + 1);
  });
  for (const canvas of document.querySelectorAll('.terminal-picture'))
    observer.observe(canvas, { characterData: true, subtree: true });

  const start = await new Promise<number>(requestAnimationFrame);
  let [frames, elapsed, x, y] = [0, 0, 0, 0];
  while (elapsed < durationMs) {
    elapsed = (await new Promise<number>(requestAnimationFrame)) - start;
    const angle = 2 * Math.PI * Math.min(1, elapsed / durationMs);
    const [toX, toY] = [Math.round(radius * Math.sin(angle)), Math.round((radius / 2) * Math.sin(2 * angle))];
    target.dispatchEvent(new WheelEvent('wheel', { deltaX: toX - x, deltaY: toY - y, bubbles: true, view: window }));
    [frames, x, y] = [frames + 1, toX, toY];
  }
  observer.disconnect();
  // Of the cards in the middle, which stay in sight throughout.
  const counts = [...paints.values()].toSorted((a, b) => b - a);
  const hz = (1000 * (counts[Math.floor(inSight.length / 4)] ?? 0)) / elapsed;
  return { fps: (1000 * frames) / elapsed, inSight: inSight.length, hz };
}

async function bundlePeer() {
  const lib = { entry: join(ROOT, 'bench/canvas-peer.ts'), formats: ['iife' as const], name: 'peer' };
  const [{ output }] = await build({ configFile: false, logLevel: 'error', build: { write: false, lib } });
  return output[0].code;
}

async function measureScene(skerry, browser, peerScript: string, { name, width, height, size, radius }): Promise<Row> {
  const command = redrawingIn(skerry.project);
  const places = [];
  for (let index = 0; index < SIDE * SIDE; index++) {
    const { id } = await skerry.call('terminal.open', { command, cwd: skerry.project, ...size });
    places.push({ id, x: (index % SIDE) * (width + GAP), y: Math.floor(index / SIDE) * (height + GAP), width, height });
  }
  await skerry.call('card.place', { places });
  const centred = (room: number, side: number) => Math.round((room - SIDE * (side + GAP) * ZOOM) / 2);
  const camera = { x: centred(WINDOW.width, width), y: centred(WINDOW.height, height), zoom: ZOOM };

  const { page } = await newPage(browser, { viewport: WINDOW, bypassCSP: true });
  await startAt(page, camera);
  async function timePan() {
    await sleep(WARM_MS);
    return page.evaluate(pan, { radius, durationMs: PAN_MS });
  }

  const [own, peer] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    await openCanvas(page, skerry);
    await page.keyboard.press('h');
    own.push(await timePan());
    // Any page of the daemon's own may open its stream socket.
    await page.goto(`${skerry.session().url}/blank`);
    await page.addStyleTag({ path: join(ROOT, 'node_modules/@xterm/xterm/css/xterm.css') });
    await page.addScriptTag({
      content: `${peerScript};showCards(${JSON.stringify(places)}, ${JSON.stringify(camera)})`,
    });
    peer.push(await timePan());
  }
  await page.context().close();

  const [fps, peerFps] = [own, peer].map((rounds) => median(rounds.map((round) => round.fps)));
  const hz = median(own.map((round) => round.hz));
  return {
    work: `Panning over 100 ${name} that redraw at 10 Hz, ${own[0].inSight} in sight`,
    ours: `${fps.toFixed(0)} fps, each card painted at ${hz.toFixed(1)} Hz`,
    peer: `one xterm.js each ${peerFps.toFixed(1)} fps`,
    figure: `${(fps / peerFps).toFixed(1)}x`,
    target: '55 fps and 5x',
    met: fps >= 55 && fps >= 5 * peerFps,
  };
}

export async function measure() {
  const peerScript = await bundlePeer();
  const browser = await launchBrowser();
  const rows = [];
  try {
    for (const scene of SCENES)
      rows.push(await withSkerry((skerry) => measureScene(skerry, browser, peerScript, scene)));
  } finally {
    await browser.close();
  }
  return rows;
}
