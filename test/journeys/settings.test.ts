import { lstatSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/contract/settings.ts';
import { test } from '../harness/fixtures.ts';
import { open } from '../harness/terminals.ts';

test('a person shows, sets and resets settings from the command line', async ({ skerry }) => {
  const given = { fontSize: '15', sound: 'true', fontFamily: '3270', shell: 'sh', keyBindings: '{"palette": "F1"}' };
  for (const [key, value] of Object.entries(given)) await skerry.json('settings', 'set', key, value);
  await skerry.json('settings', 'reset', 'sound');

  expect((await skerry.json('settings')).settings).toEqual({
    ...DEFAULT_SETTINGS,
    fontSize: 15,
    fontFamily: '3270',
    shell: 'sh',
    keyBindings: { palette: 'F1' },
  });
  expect((await skerry.cli('settings')).stdout).toMatch(/^fontSize +15$/m);
  expect(await skerry.cli('settings', 'set', 'theme', 'blue')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/theme cannot be "blue".*"dark"/),
  });
  await open(skerry, 'echo "in $0"', '/bin/sh');
});

test('an edited file is picked up, its faults are named, and a change keeps the rest of it', async ({ skerry }) => {
  const [path, real] = [join(skerry.home, 'settings.json'), join(skerry.userHome, 'dotfile')];
  const { seq } = await skerry.call('workspace.state', {});
  writeFileSync(real, '\uFEFF{\r\n  // mine\r\n  "theme": "light",\r\n  "fontSize": 400,\r\n  "Sound": true,\r\n}\r\n');
  symlinkSync(real, path);

  expect((await skerry.call('event.wait', { since: seq })).events).toMatchObject([
    {
      type: 'settings.changed',
      settings: { ...DEFAULT_SETTINGS, theme: 'light' },
      settingsProblems: [
        { key: 'fontSize', message: expect.stringContaining('400') },
        { key: 'Sound', message: expect.stringContaining('Write it as sound') },
      ],
    },
  ]);
  await skerry.call('settings.set', { key: 'theme', value: 'dark' });
  expect(readFileSync(real, 'utf8')).toMatch(/\/\/ mine\r\n {2}"theme": "dark",\r\n {2}"fontSize": 400/);
  expect(lstatSync(path).isSymbolicLink()).toBe(true);
});

test('an unreadable file is never overwritten, and the last values hold, also after a restart', async ({ skerry }) => {
  const path = join(skerry.home, 'settings.json');
  await skerry.call('settings.set', { key: 'historyOnDisk', value: false });
  writeFileSync(path, '{\n"historyOnDisk": fals');
  await skerry.crash();

  await expect(skerry.call('settings.set', { key: 'sound', value: true })).rejects.toThrow(
    /Nothing was changed.*line 2/,
  );
  expect(await skerry.call('workspace.state', {})).toMatchObject({
    settings: { historyOnDisk: false },
    settingsProblems: [{ message: expect.stringContaining('line 2') }],
  });
  expect(readFileSync(path, 'utf8')).toBe('{\n"historyOnDisk": fals');
});
