/** Stores a small workspace as `format-N.tgz`, and beside it what Skerry then said of it. An existing pair is never replaced. */
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withSkerry } from '../../bench/measure.ts';
import { installLightAgent } from '../harness/light-agent.ts';
import { writePlugin } from '../harness/plugins.ts';
import { ROOT } from '../harness/sandbox.ts';
import { runWorkflow } from '../harness/workflows.ts';

const name = join(import.meta.dirname, `format-${readdirSync(join(ROOT, 'src/kernel/migrations')).length}`);

await withSkerry(async (skerry) => {
  const { call, project: cwd } = skerry;
  installLightAgent(skerry);
  await skerry.json('settings', 'set', 'theme', 'light');
  const { id: terminal } = await call('terminal.open', { command: 'echo Été 日本語', title: 'Stored', cwd });
  await call('terminal.wait', { id: terminal });
  const { id: agent } = await call('agent.launch', { provider: 'claude', cwd, prompt: 'm-1' });
  while ((await call('agent.result', { id: agent }).catch(() => ({}))).text !== 'm-1') await sleep(50);
  await call('agent.close', { id: agent });
  await call('agent.wait', { id: agent });
  await call('note.add', { text: 'A note' });
  await call('link.create', { name: 'A link', cwd });
  await call('plugin.install', { source: writePlugin(skerry, { id: 'stored' }) });
  const run = await runWorkflow(skerry, { text: 'return 6 * 7;' });
  await run.outcome();

  const reads = [
    ...['agent', 'note', 'card', 'link', 'plugin', 'workflow'].map((noun) => [`${noun}.list`, {}]),
    ['terminal.read', { id: terminal }],
    ['agent.result', { id: agent }],
    ['workflow.result', { id: run.id }],
    ['folder.list', {}],
  ];
  const said = await Promise.all(
    reads.map(async ([action, input]) => ({ action, input, reply: await call(action, input) })),
  );
  await skerry.json('quit');
  await skerry.json('backup', `${name}.tgz`);
  writeFileSync(`${name}.json`, `${JSON.stringify(said, undefined, 2)}\n`);
});
