/** What a launch can ask of every provider: another endpoint, no signals, and CLIs of the person's own. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished } from 'vitest';
import { launch } from '../harness/agents.ts';
import { test } from '../harness/fixtures.ts';
import { startModel } from '../harness/model/server.ts';
import { startSecretService } from '../harness/secret-service.ts';

describe.for(['codex', 'opencode', 'gemini', 'qwen', 'pi'])('%s', (provider) => {
  test.override({ clis: ({}, use) => use([provider]) });

  test('takes an endpoint in each protocol that it names', async ({ skerry }) => {
    await skerry.json('quit');
    Object.assign(skerry.env, await startSecretService(skerry));
    await skerry.start();
    const other = await startModel();
    onTestFinished(other.close);

    const { providers } = await skerry.call('provider.list', {});
    for (const protocol of providers.find(({ id }) => id === provider).apiProtocols) {
      const baseUrl = protocol.startsWith('openai') ? `${other.url}/v1` : other.url;
      await skerry.call('endpoint.save', {
        name: protocol,
        protocol,
        baseUrl,
        model: 'other',
        key: `key-for-${protocol}`,
      });
      const agent = await launch(skerry, {
        provider,
        endpoint: protocol,
        prompt: other.script(`speak ${protocol}`, { say: 'The other model.' }),
      });
      await agent.shows('The other model.');
      expect(other.sawKey(`key-for-${protocol}`)).toBe(true);
      await skerry.call('agent.close', { id: agent.id });
    }
  });
});

describe.for([
  { provider: 'codex', dialog: 'Would you like to run' },
  { provider: 'opencode', dialog: 'Permission required' },
  { provider: 'qwen', dialog: 'Allow execution' },
  { provider: 'pi', dialog: 'Allow bash?' },
])('$provider', ({ provider, dialog }) => {
  test.override({ clis: ({}, use) => use([provider]) });

  test('with status hooks off, its status is unknown and it asks in its terminal', async ({ skerry, model }) => {
    await skerry.call('settings.set', { key: 'statusHooks', value: false });
    const agent = await launch(skerry, { provider, prompt: model.script('make it', { shell: 'touch made.txt' }) });
    await agent.shows(dialog);
    expect([await agent.status(), await agent.items(), existsSync(join(skerry.project, 'made.txt'))]).toEqual([
      'unknown',
      [],
      false,
    ]);
  });
});

describe("the person's own CLIs", () => {
  test.override({ clis: ({}, use) => use(['qwen']) });

  test('a plain one has no status, and one that speaks ACP has it all', async ({ skerry, model }) => {
    const clis = {
      plain: { command: '/bin/sh', args: ['-c', 'echo "given $0"; cat'] },
      mine: { name: 'Mine', command: 'qwen', args: ['--acp'], acp: true },
      broken: { command: '/bin/sh', args: ['-c', 'echo no such flag >&2; exit 2'], acp: true },
    };
    expect((await skerry.cli('settings', 'set', 'agentClis', '{"codex":{"command":"x"}}')).stderr).toContain(
      'no built-in provider',
    );
    await skerry.json('settings', 'set', 'agentClis', JSON.stringify(clis));

    await expect(launch(skerry, { provider: 'plain', profile: 'plan' })).rejects.toThrow('the plan profile');
    const plain = await launch(skerry, { provider: 'plain', args: ['more'] });
    await plain.shows('given more');
    expect(await plain.status()).toBe('unknown');

    const broken = await launch(skerry, { provider: 'broken' });
    await broken.becomes('failed');
    const { entries } = await skerry.call('agent.transcript', { id: broken.id });
    expect(entries).toMatchObject([{ type: 'notice', text: expect.stringContaining('no such flag') }]);

    const mine = await launch(skerry, { provider: 'mine' });
    await mine.becomes('idle');
    await mine.type(`${model.script('make it', { shell: 'touch made.txt' }, { say: 'Made.' })}\r`);
    await mine.becomes('needs-you');
    expect((await mine.request()).subject).toEqual({ type: 'command', command: 'touch made.txt', cwd: skerry.project });
    await mine.type('yes\r');
    await mine.shows('Made.');
    expect([await mine.reply(), existsSync(join(skerry.project, 'made.txt'))]).toEqual(['Made.', true]);
    await mine.type('\x04');
    await mine.becomes('done');
  });
});
