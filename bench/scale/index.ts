/** The actions, through each interface, and the views and the start, on a new workspace and on a large one. */
import { join } from 'node:path';
import { actions } from '../../src/contract/registry.ts';
import { launchBrowser, newPage, openCanvas, openIsland } from '../../test/harness/browser.ts';
import { startPersonsDisplay } from '../../test/harness/displays.ts';
import { startHub } from '../../test/harness/hub.ts';
import { connectMcp, overStdio, useTool } from '../../test/harness/mcp.ts';
import { createRepository } from '../../test/harness/repository.ts';
import { startSite } from '../../test/harness/site.ts';
import type { Skerry } from '../../test/harness/skerry.ts';
import { median, ms, row, sample, timed, withSkerry } from '../measure.ts';
import { fill, SIZES } from './filling.ts';
import { tour } from './tour.ts';

const ROUNDS = 3;
const READ_MS = 100;
const SHOWN = 6;

/** Over MCP a view comes as plain text, after the rest of its reply. */
function replyIn(text: string) {
  const [first] = text.split('\n');
  return first.startsWith('{') ? JSON.parse(first) : {};
}

function rowsOf(label: string, times: Map<string, number[]>) {
  const all = [...times].map(([name, samples]) => ({ name, took: median(samples) })).sort((a, b) => b.took - a.took);
  return ['read', 'change'].map((effect) => {
    const some = all.filter(({ name }) => actions[name].effect === effect);
    const slowest = some.slice(0, SHOWN).map(({ name, took }) => `${name} ${ms(took)}`);
    const [target, met] = effect === 'read' ? [`under ${READ_MS} ms`, some[0].took < READ_MS] : ['none', true];
    return {
      ...row(`${label}: the slowest of ${some.length} ${effect}s`, slowest.join(', '), target, met),
      ours: `median ${ms(median(some.map(({ took }) => took)))}`,
    };
  });
}

/** All that the tour visits outside Skerry. */
async function surround(skerry: Skerry) {
  const [site, hub, display] = [await startSite(), await startHub(), await startPersonsDisplay(skerry)];
  display.start('openbox');
  display.start('mousepad');
  display.start('bash', '-c', 'exec gnome-keyring-daemon --foreground --unlock --components=secrets <<< password');
  await skerry.json('quit');
  await skerry.start();

  const [repository, origin] = [join(skerry.root, 'repository'), join(skerry.root, 'origin')];
  const { git } = createRepository(skerry, { '.gitignore': 'ledger\n' }, repository);
  git('init', '--bare', origin);
  git('remote', 'add', 'origin', origin);
  async function leave() {
    site.close();
    display.stop();
    await hub.dispose();
  }
  return { repository, hub: hub.url, url: site.page('<button onclick="say(1)">Go</button>'), leave };
}

async function actionRows(skerry: Skerry, label: string, surroundings) {
  const parts = { skerry, ...surroundings, ...(await fill(skerry, SIZES[label])) };
  const client = await connectMcp(overStdio(skerry));
  const interfaces = {
    HTTP: skerry.call,
    MCP: async (name, input) => replyIn(await useTool(client, name.replace('.', '_'), input)),
    CLI: (name, input) => skerry.json(...name.split('.'), '--input', JSON.stringify(input)),
  };
  const rows = [];
  for (const [how, call] of Object.entries(interfaces)) {
    const times = new Map();
    async function step(name: string, input: object) {
      const start = performance.now();
      const reply = await call(name, input);
      times.set(name, [...(times.get(name) ?? []), performance.now() - start]);
      return reply;
    }
    for (let round = 0; round < ROUNDS; round++) await tour({ ...parts, how, step });
    rows.push(...rowsOf(`${label}, ${how}`, times));
  }
  await client.close();
  return rows;
}

async function viewRows(skerry: Skerry, label: string) {
  const browser = await launchBrowser();
  const rows = [];
  for (const [name, open] of Object.entries({ canvas: openCanvas, island: openIsland })) {
    const times = [];
    for (let round = 0; round < 3; round++) {
      const { page } = await newPage(browser);
      times.push(await timed(() => open(page, skerry)));
      await page.context().close();
    }
    rows.push(row(`${label}: opening the ${name}`, ms(median(times)), 'none', true));
  }
  await browser.close();
  return rows;
}

async function measureAt(skerry: Skerry, label: string) {
  const { leave, ...surroundings } = await surround(skerry);
  const rows = [...(await actionRows(skerry, label, surroundings).finally(leave)), ...(await viewRows(skerry, label))];
  const restartMs = median(await sample(3, () => skerry.json('restart')));
  await skerry.json('quit', '--yes');
  const startMs = await timed(skerry.start);
  return [
    ...rows,
    row(`${label}: \`skerry restart\``, ms(restartMs), 'under 1 s', restartMs < 1000),
    row(`${label}: \`skerry start\` after a quit`, ms(startMs), 'under 1 s', startMs < 1000),
  ];
}

export async function measure() {
  const rows = [];
  for (const label of Object.keys(SIZES)) rows.push(...(await withSkerry((skerry) => measureAt(skerry, label))));
  return rows;
}
