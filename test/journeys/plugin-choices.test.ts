/** The parts of a plugin that the person chooses one by one, and its environments on another machine. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { launch } from '../harness/agents.ts';
import { openCanvas } from '../harness/browser.ts';
import { activate, pluginOf, writePlugin } from '../harness/plugins.ts';
import { test } from '../harness/ssh-fixtures.ts';

const SHELL = { key: 'agentClis', value: { sh: { command: '/bin/sh' } } };

test('a module grants nothing until it is on, and a hook that is kept back is not told', async ({ skerry, page }) => {
  const id = 'tracker';
  const watch = {
    id: 'watch',
    title: 'Watch agents',
    permissions: ['agents:read'],
    surfaces: [{ id: 'list', kind: 'card', title: 'List', entry: 'list.html' }],
  };
  const manifest = { id, permissions: ['hooks'], hooks: ['session-start', 'session-end'], modules: [watch] };
  const files = {
    'list.html': '',
    'service.mjs': `export const hook = ({ event }) => console.log('heard', event);
      export const request = () => skerry.call('module.list');`,
  };
  const install = (more) =>
    skerry.call('plugin.install', { source: writePlugin(skerry, { ...manifest, ...more }, files) });
  const asPlugin = (action) => skerry.call('plugin.relay', { id, action });
  await expect(install({ modules: [{ ...watch, hosts: ['example.test'] }] })).rejects.toThrow('modules.0.hosts: needs');
  expect((await install({})).view).toMatch(/Module that is off.*\n.*agents:read/);
  await activate(skerry, writePlugin(skerry, manifest, files));
  await expect(asPlugin('agent.list')).rejects.toMatchObject({ code: 'FORBIDDEN' });

  await openCanvas(page, skerry);
  await page.keyboard.press('Control+,');
  await page.getByRole('tab', { name: 'Plugins' }).click();
  await page.getByLabel('session-start').click();
  await page.getByLabel('Watch agents').click();
  await page.getByRole('button', { name: 'Trust its native code' }).click();
  await page.getByRole('button', { name: 'Stop trusting' }).waitFor();
  await page.locator(`[data-id="plugin:${id}/list"]`).waitFor();
  await skerry.crash();
  await install({ version: '2' });
  await skerry.call('plugin.trust', { id });
  expect(await asPlugin('agent.list')).toEqual({ output: { agents: [] } });
  expect(await asPlugin('service.request')).toEqual({ output: { output: { modules: ['watch'] } } });

  await skerry.call('settings.set', SHELL);
  await skerry.call('agent.close', { id: (await launch(skerry, { provider: 'sh' })).id });
  await expect
    .poll(async () => (await skerry.call('plugin.log', { id })).text.match(/heard .*/g))
    .toEqual(['heard session-end']);

  await skerry.json('plugin', 'module', id, 'watch', '--off');
  await expect(asPlugin('agent.list')).rejects.toMatchObject({ code: 'FORBIDDEN' });
  expect(await pluginOf(skerry, id)).toMatchObject({ native: 'running', manifest: { surfaces: [] } });
  await expect(skerry.call('plugin.module', { id, module: 'other' })).rejects.toThrow('It has: watch');
});

test("a CLI that only a plugin's machine has is launched there, resumed and described", async ({
  skerry,
  model,
  page,
  far,
}) => {
  far.trust();
  const service = `let starts = 0;
    export const environment = {
      prepare: () => ({ ref: 'box', cwd: '~/code/shop', label: 'Machine' }),
      wrap: (host) => ({ exec: ['ssh', '-T', host], viaShell: true }),
      resume() { if (++starts > 1) throw new Error('It was deleted'); },
      describe: () => ({ label: 'Machine, woken', unsaved: [] }),
    };`;
  const manifest = { id: 'cloud', permissions: ['environment'], environment: { title: 'Cloud', remote: true } };
  await activate(skerry, writePlugin(skerry, manifest, { 'service.mjs': service }));
  writeFileSync(join(far.project, 'theirs.txt'), '');

  await openCanvas(page, skerry);
  await page.getByRole('navigation', { name: 'Dock' }).getByRole('button', { name: 'New agent' }).click();
  await page.getByRole('button', { name: 'Use one on another machine' }).click();
  await page.getByText('Cloud').click();
  await page.getByRole('combobox', { name: /folder/i }).fill('~/code/shop');
  await page
    .getByLabel('Prompt')
    .last()
    .fill(model.script('Look around', { shell: 'ls' }, { say: 'Seen.' }));
  await page.getByRole('button', { name: 'Launch', exact: true }).click();
  const record = async () => (await skerry.call('agent.list', {})).agents[0];
  await expect.poll(() => model.results('Look around').join()).toContain('theirs.txt');
  const { id, ...agent } = await record();
  expect(agent).toMatchObject({ cwd: far.project, environment: { remote: true, label: 'Machine' } });

  await skerry.call('agent.close', { id });
  await skerry.call('agent.resume', { id });
  expect((await record()).environment.label).toBe('Machine, woken');
  await skerry.call('agent.close', { id });
  await expect(skerry.call('agent.resume', { id })).rejects.toThrow('It was deleted');
  await skerry.call('agent.remove', { id });
});
