import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { launch } from '../harness/agents.ts';
import { test as base } from '../harness/page-fixtures.ts';
import { IMAGE, SYSTEM_FOLDERS } from '../harness/podman.ts';
import { cuttable, workAcrossACut } from '../harness/remote.ts';
import { ROOT } from '../harness/sandbox.ts';
import { KUBECTL, startCluster } from './cluster.ts';

const test = base.extend({
  cluster: [async ({}, use) => use(await startCluster()), { scope: 'file' }],
  /** The person's choice, with the node's programs mounted into the skeleton image. */
  async environment({ skerry, cluster }, use) {
    const script = `#!/bin/sh\nKUBECONFIG='${cluster.config}' exec '${KUBECTL}' "$@"\n`;
    writeFileSync(join(skerry.bin, 'kubectl'), script, { mode: 0o755 });
    const shared = new Set([...SYSTEM_FOLDERS, skerry.bin, dirname(process.execPath), join(ROOT, 'test/agents')]);
    const mounts = [
      ...Array.from(shared, (path) => ({ path, mountPath: path, readOnly: true })),
      { path: join(skerry.userHome, '.claude.json'), mountPath: '/root/.claude.json' },
    ];
    await use({
      kind: 'kubernetes',
      image: IMAGE,
      variables: Object.keys(skerry.env).filter((name) => /^(?:ANTHROPIC|CLAUDE)_/.test(name)),
      // The model is on the node's loopback.
      pod: { hostNetwork: true, volumes: mounts.map(({ path }, at) => ({ name: `v${at}`, hostPath: { path } })) },
      container: {
        imagePullPolicy: 'Never',
        env: [{ name: 'PATH', value: `${skerry.bin}:/usr/bin` }],
        volumeMounts: mounts.map(({ path: _, ...mount }, at) => ({ name: `v${at}`, ...mount })),
      },
    });
  },
});

test('an agent in a pod works as it does here, and its approval is answered across a cut', async ({
  skerry,
  model,
  page,
  cluster,
  environment,
}) => {
  cluster.kubectl('create', 'namespace', 'agents');
  const chosen = { ...environment, context: 'test', namespace: 'agents', cpus: 0.5, memoryMb: 256 };
  const agent = await workAcrossACut({ skerry, model, page }, { environment: chosen }, cuttable(skerry, 'kubectl'));
  const selector = `--selector=skerry/environment=${(await agent.record()).environment.id}`;
  const pods = () => JSON.parse(cluster.kubectl('get', 'pods', '--namespace=agents', selector, '--output=json')).items;
  expect(pods()[0].spec.containers[0].resources).toEqual({ requests: { cpu: '500m', memory: '256Mi' } });

  await skerry.call('agent.close', { id: agent.id });
  await skerry.call('agent.resume', { id: agent.id });
  await agent.send(model.script('Still there', { shell: 'cat made.txt' }, { say: 'Yes.' }));
  await expect.poll(() => model.results('Still there')).toEqual(['made']);

  await expect(skerry.call('agent.remove', { id: agent.id })).rejects.toThrow('Whatever is in the pod');
  await skerry.call('agent.remove', { id: agent.id, keep: 'nothing' });
  await expect.poll(pods).toEqual([]);
});

test('a pod that never schedules, a missing image and a missing namespace are named, and then call the person', async ({
  skerry,
  cluster,
  environment,
}) => {
  const cases = [
    [{ cpus: 1000 }, 'starting', /0\/1 nodes are available: 1 Insufficient cpu/],
    [{ image: 'localhost/absent' }, 'needs-you', /ErrImageNeverPull .*localhost\/absent/],
    [{ namespace: 'absent' }, 'starting', /namespaces "absent" not found/],
  ] as const;
  const agents = [];
  for (const [choice, status, reason] of cases) {
    const agent = await launch(skerry, { environment: { ...environment, ...choice } });
    await expect.poll(agent.record).toMatchObject({ status, environment: { waiting: expect.stringMatching(reason) } });
    agents.push(agent);
  }
  await expect.poll(agents[0].status, { timeout: 180_000, interval: 1000 }).toBe('needs-you');
  for (const { id } of agents) await skerry.call('agent.remove', { id, keep: 'nothing' });
  await expect(launch(skerry, { environment: { ...environment, context: 'absent' } })).rejects.toThrow(
    'no such context',
  );
  await expect.poll(() => cluster.kubectl('get', 'pods', '--output=name')).toBe('');
});
