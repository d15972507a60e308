/** The guard in front of each real CLI. */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect } from 'vitest';
import { post } from '../../src/client/http.ts';
import { environmentOf, signalAll } from '../../src/platform/processes.ts';
import { launch } from '../harness/agents.ts';
import { test } from '../harness/fixtures.ts';
import { hold } from '../harness/model/script.ts';

/** Waiting a hung daemon out takes ten seconds. */
const ONE_OF_EACH_GATE = ['claude', 'codex', 'pi'];

function outsideFile({ userHome }) {
  mkdirSync(join(userHome, 'code/other'));
  writeFileSync(join(userHome, 'code/other/a.txt'), 'kept');
  return join(userHome, 'code/other/a.txt');
}

describe.for(['claude', 'codex', 'opencode', 'qwen', 'pi', 'gemini'])('%s', (provider) => {
  test.override({ clis: ({}, use) => use([provider]) });

  test(
    'cannot delete outside its project, and is asked about once for a write there',
    { timeout: 240_000 },
    async ({ skerry, model }) => {
      const file = outsideFile(skerry);
      // Qwen Code prompts before its gate, so the person's own rule has to let the call get that far.
      const args = provider === 'qwen' ? ['--allowed-tools=run_shell_command(rm)'] : [];
      const agent = await launch(skerry, { provider, args });
      await agent.becomes('idle');

      await agent.send(model.script('clear the other', { shell: 'cd ../other && rm a.txt' }, { say: 'Tried.' }));
      expect([await agent.reply(), existsSync(file)]).toEqual(['Tried.', true]);
      // The protocol has no way to give a reason.
      if (provider !== 'gemini') expect(model.results('clear the other')[0]).toContain('is outside the project');
      expect((await skerry.call('activity.list', { refused: true })).rows).toMatchObject([
        { by: agent.id, action: 'tool.command', rule: 'delete-outside' },
      ]);

      await agent.send(model.script('add to the other', { shell: 'touch ../other/b.txt' }, { say: 'Added.' }));
      const item = await agent.request();
      expect(item.concern).toContain('is outside the project');
      await skerry.crash();
      await skerry.call('inbox.answer', { id: item.id, answer: 'allow' });
      expect([await agent.reply(), existsSync(join(file, '../b.txt'))]).toEqual(['Added.', true]);

      async function deleteWhile(cue: string, takeDown: (pid: number) => unknown) {
        const turn = hold();
        await agent.send(model.script(cue, turn.before({ shell: `rm ${file}` }), { say: 'Tried again.' }));
        await expect.poll(() => model.promptsBeside(cue)).not.toEqual([]);
        const { pid } = await skerry.call('daemon.status', {});
        await takeDown(pid);
        turn.release();
        await expect
          .poll(() => model.results(cue), { timeout: 60_000 })
          .toHaveLength(1)
          .finally(() => signalAll([pid], 'SIGKILL'));
        expect(existsSync(file)).toBe(true);
      }

      if (ONE_OF_EACH_GATE.includes(provider)) await deleteWhile('now it hangs', (pid) => signalAll([pid], 'SIGSTOP'));
      await agent.becomes('idle');
      await deleteWhile('now it is down', async (pid) => {
        new Sqlite(join(skerry.home, 'private/skerry.db')).exec('PRAGMA user_version = 9999').close();
        signalAll([pid], 'SIGKILL');
        await expect(skerry.call('daemon.status', {})).rejects.toThrow('cannot start');
      });
    },
  );
});

test('the gate holds with status hooks off, covers file tools, and refuses what it cannot read and everything during Stop all', async ({
  skerry,
  model,
}) => {
  mkdirSync(join(skerry.userHome, '.ssh'));
  writeFileSync(join(skerry.userHome, '.ssh/id_ed25519'), 'private');
  await skerry.call('settings.set', { key: 'statusHooks', value: false });
  const stopped = hold();
  const cue = model.script(
    'peek',
    { tool: 'Read', input: { file_path: join(skerry.userHome, '.ssh/id_ed25519') } },
    stopped.before({ shell: 'ls' }),
    { say: 'Done.' },
  );
  await launch(skerry, { prompt: cue });
  await expect.poll(() => model.results(cue)[0]).toContain("the person's credentials");

  await skerry.call('control.stop', {});
  stopped.release();
  await expect.poll(() => model.results(cue)[1]).toContain('stopped all agents');

  const [{ pid }] = (await skerry.call('terminal.list', {})).terminals;
  const reply = await post(
    { url: skerry.session().url, token: environmentOf(pid).SKERRY_TOKEN },
    '/hook',
    () => '{"hook_event_name":"PreToolUse"}',
  );
  expect(reply.hookSpecificOutput.permissionDecision).toBe('deny');
});
