/** What plugins cost: twenty services at a start, and a tool call's way through one. */
import { connectMcp, overHttp, useTool } from '../test/harness/mcp.ts';
import { activate, writePlugin } from '../test/harness/plugins.ts';
import type { Skerry } from '../test/harness/skerry.ts';
import { median, ms, row, timed, withSkerry } from './measure.ts';

const PLUGINS = 20;
const ROUNDS = 9;
const CALLS = 500;

function install(skerry: Skerry, id: string) {
  const manifest = {
    id,
    permissions: ['tools'],
    surfaces: [{ id: 'main', kind: 'home', title: id, entry: 'index.html' }],
    tools: [{ name: 'echo', description: 'Repeats its input', roles: ['link'] }],
  };
  const files = { 'index.html': id, 'service.mjs': 'export const tools = { echo: ({ text }) => text };' };
  return activate(skerry, writePlugin(skerry, manifest, files));
}

/** Until the first action has been answered. Both homes are stopped, so neither slows the other. */
async function timeStart(skerry: Skerry) {
  const took = await timed(async () => {
    await skerry.start();
    await skerry.call('terminal.list', {});
  });
  await skerry.json('quit');
  return took;
}

async function startUp(bare: Skerry, full: Skerry) {
  await Promise.all([bare, full].map((skerry) => skerry.json('quit')));
  const [without, withAll] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    without.push(await timeStart(bare));
    withAll.push(await timeStart(full));
  }
  const added = median(withAll) - median(without);
  return {
    ...row(`What ${PLUGINS} plugins with services add to a start`, ms(added), 'under 100 ms', added < 100),
    ours: ms(median(withAll)),
    peer: `none: ${ms(median(without))}`,
  };
}

async function toolCall(skerry: Skerry) {
  const { token } = await skerry.call('link.create', { name: 'bench', profile: 'auto' });
  const client = await connectMcp(overHttp({ url: skerry.session().url, token }));
  const timeCall = (name: string, input: object) => timed(() => useTool(client, name, input));
  const [builtIn, ofPlugin] = [[], []];
  for (let round = 0; round < CALLS; round++) {
    builtIn.push(await timeCall('terminal_list', {}));
    ofPlugin.push(await timeCall('bench0__echo', { text: String(round) }));
  }
  await client.close();
  const added = median(ofPlugin) - median(builtIn);
  return {
    ...row("What a plugin's tool adds to a call over MCP", ms(added), 'under 3 ms', added < 3),
    ours: ms(median(ofPlugin)),
    peer: `a built-in read: ${ms(median(builtIn))}`,
  };
}

export const measure = () =>
  withSkerry((bare) =>
    withSkerry(async (full) => {
      for (let index = 0; index < PLUGINS; index++) await install(full, `bench${index}`);
      const call = await toolCall(full);
      return [await startUp(bare, full), call];
    }),
  );
