import { expect } from 'vitest';
import { test } from '../harness/fixtures.ts';
import { open, view, waitForText } from '../harness/terminals.ts';

// The PTY that `skerry attach` runs in is another terminal of Skerry's.
test('attach shows a terminal, types into it, follows the size, outlasts a crash and detaches', async ({ skerry }) => {
  const inner = await open(skerry, 'echo earlier; exec bash', '$');
  const outer = await open(skerry, `skerry attach ${inner}; echo "code $?"; cat`, 'earlier', { cols: 70, rows: 20 });
  const person = view(skerry, outer);
  await expect.poll(person.text).toBe('earlier\n$');
  person.type('stty size\r');
  await waitForText(skerry, outer, '20 70');

  await skerry.call('terminal.resize', { id: outer, cols: 90, rows: 25 });
  await expect.poll(async () => (await skerry.call('terminal.list', {})).terminals[0].cols).toBe(90);
  await skerry.crash();
  await skerry.call('terminal.write', { id: inner, data: 'stty size\r' });
  await expect.poll(person.text).toBe('earlier\n$ stty size\n20 70\n$ stty size\n25 90\n$');

  person.type('vim -u DEFAULTS\r');
  await expect.poll(() => person.screen.isAlternate).toBe(true);
  person.type('\x1d');
  await expect.poll(person.text).toMatch(/\$ vim -u DEFAULTS\n+\[detached; \w+ runs on\]\ncode 0$/);
  expect(person.screen.isAlternate).toBe(false);
  expect(person.screen.core.coreService.decPrivateModes).toMatchObject({ bracketedPasteMode: false });
  expect((await skerry.call('terminal.list', {})).terminals[0].status).toBe('running');
});

test('attach exits with the code of the program, and needs a terminal', async ({ skerry }) => {
  const inner = await open(skerry, 'echo ready; read; exit 7', 'ready');
  expect(await skerry.cli('attach', inner)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('needs a terminal'),
  });
  const outer = await open(skerry, `skerry attach ${inner}`, 'ready');
  await skerry.call('terminal.write', { id: outer, data: '\r' });
  expect(await skerry.call('terminal.wait', { id: outer })).toMatchObject({ exitCode: 7 });
});
