/** Each real CLI works inside the sandbox, with no prompt. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { launch } from '../harness/agents.ts';
import { test } from '../harness/fixtures.ts';
import { offline } from '../harness/offline.ts';

const write = (tool: string, field: string) => (path: string) => ({
  tool,
  input: { [field]: path, content: 'written\n' },
});

const EDITS = {
  claude: write('Write', 'file_path'),
  codex: (path: string) => ({
    shell: `apply_patch <<'E'\n*** Begin Patch\n*** Add File: ${path}\n+written\n*** End Patch\nE`,
  }),
  opencode: write('write', 'filePath'),
  gemini: write('write_file', 'file_path'),
  qwen: write('write_file', 'file_path'),
  pi: write('write', 'path'),
  kimi: write('Write', 'path'),
};

/** The others take many seconds to start. */
const QUICK = ['claude', 'codex', 'pi'];

describe.each(Object.keys(EDITS))('%s', (provider) => {
  test.override({ clis: ({}, use) => use([provider]) });

  test('runs a command, edits and calls Skerry under auto', async ({ skerry, model }) => {
    const env = offline(skerry);
    const edited = join(skerry.project, 'edited.txt');
    const prompt = model.script(
      'do three things',
      { shell: `ls -A ${skerry.home} > seen.txt` },
      EDITS[provider](edited),
      { skerry: 'agent_list' },
      { say: 'All three.' },
    );
    const agent = await launch(skerry, { provider, profile: 'auto', prompt, env });
    // A slow start passes for a dialog, which would end a wait.
    const reply = async () => (await skerry.call('agent.result', { id: agent.id })).text;
    await expect.poll(reply).toBe('All three.');
    expect(readFileSync(join(skerry.project, 'seen.txt'), 'utf8')).toBe('files\n');
    expect(readFileSync(edited, 'utf8')).toBe('written\n');
    expect(model.results(prompt)[2]).toContain(agent.id);
    expect(await agent.items()).toEqual([]);
    if (!QUICK.includes(provider)) return;

    await skerry.call('agent.close', { id: agent.id });
    expect(existsSync(join(skerry.project, '.mcp.json'))).toBe(false);
    await skerry.call('agent.resume', { id: agent.id, env });
    await agent.send(model.script('look again', { shell: `ls -A ${skerry.home}` }, { say: 'The same.' }));
    await expect.poll(reply).toBe('The same.');
    expect(model.results('look again')[0]).not.toContain('private');
    expect(model.promptsBeside('look again').join()).toContain(prompt);
  });
});
