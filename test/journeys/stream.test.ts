import { expect } from 'vitest';
import { DEFAULT_COLOUR, RGB, STYLE, type Preview } from '../../src/contract/preview.ts';
import { test } from '../harness/fixtures.ts';
import { numbers, open, streamsOf, view } from '../harness/terminals.ts';

test('a preview gets styled rows, then only those that change, and goes on after a crash', async ({ skerry }) => {
  const id = await open(skerry, String.raw`printf '\e[1;31mred\e[0m \e[48;2;1;2;3m漢字\e[0m\n'; cat`, '漢字');
  const frames: { preview: Preview; changed: number[] }[] = [];
  streamsOf(skerry).preview(id, 10, (preview, changed) => frames.push({ preview, changed }));
  await expect.poll(() => frames.length).toBe(1);
  expect(frames[0].preview.rows[0]).toEqual([
    [0, 3, 'red', 1, DEFAULT_COLOUR, STYLE.bold],
    [3, 1, ' ', DEFAULT_COLOUR, DEFAULT_COLOUR, 0],
    [4, 4, '漢字', DEFAULT_COLOUR, RGB + 0x01_02_03, STYLE.wide],
  ]);

  await skerry.call('terminal.write', { id, data: 'x' });
  await expect.poll(() => frames.at(-1).preview.cursor).toEqual({ x: 1, y: 1 });
  expect(frames.at(-1).changed).toEqual([1]);

  await skerry.crash();
  await skerry.call('terminal.write', { id, data: 'y' });
  await expect.poll(() => frames.at(-1).preview.rows[1][0][2]).toBe('xy');
});

test('a preview shows no half of a synchronized frame, unless the frame never ends', async ({ skerry }) => {
  const draws = String.raw`printf '\e[?2026h\rhalf'; sleep 0.25; printf ' and half\e[?2026l'`;
  const id = await open(
    skerry,
    String.raw`stty -echo; printf old; read; ${draws}; read; printf '\e[?2026h!'; cat`,
    'old',
  );
  const shown = new Set<string>();
  streamsOf(skerry).preview(id, 10, ({ rows }) => shown.add(rows[0][0][2]));
  for (const wanted of ['old', 'half and half', 'half and half!']) {
    await expect.poll(() => shown).toContain(wanted);
    await skerry.call('terminal.write', { id, data: '\r' });
  }
  expect(shown).not.toContain('half');
});

test('looking never sets the size; the viewer that last typed does', async ({ skerry }) => {
  const id = await open(skerry, undefined, '$', { cols: 200, rows: 50 });
  const phone = view(skerry, id);
  phone.fit({ cols: 40, rows: 20 });
  streamsOf(skerry).preview(id, 2, () => undefined);
  await expect.poll(() => phone.resets).toBe(1);
  await skerry.call('terminal.write', { id, data: 'stty size\r' });
  await expect.poll(phone.text).toContain('50 200');

  phone.type('stty size\r');
  await expect.poll(phone.text).toContain('20 40');
  expect(phone.screen.size).toEqual({ cols: 40, rows: 20 });
});

test('scrolling back reaches line 1 in colour, with no line twice, while a spinner redraws', async ({ skerry }) => {
  const spinner = String.raw`while :; do printf '\rspin %s' $((++n)); sleep 0.01; done`;
  const id = await open(skerry, String.raw`printf '\e[32m'; seq 1 5000; printf '\e[0m'; ${spinner}`, 'spin');
  await skerry.call('terminal.resize', { id, cols: 60, rows: 20 });
  const viewer = view(skerry, id);
  await expect.poll(() => viewer.scrollback).toEqual({ depth: 300, more: true });

  viewer.deepen(1000);
  await expect.poll(() => viewer.scrollback).toEqual({ depth: 1000, more: true });
  await expect.poll(() => viewer.screen.lines('all').slice(0, -1)).toEqual(numbers(5000).slice(-1019));

  viewer.deepen(100_000);
  await expect.poll(() => viewer.scrollback.more).toBe(false);
  const { bytes } = viewer;
  await expect.poll(() => viewer.bytes).toBeGreaterThan(bytes + 50);
  expect(viewer.screen.lines('all')).toEqual([...numbers(5000), expect.stringMatching(/^spin \d+$/)]);
  expect(viewer.screen.snapshot()).toMatch(/^\x1b\[0;32m1\x1b/);
});

test('bracketed paste is still on for a viewer that comes after the scrollback has turned over', async ({ skerry }) => {
  const id = await open(skerry, String.raw`printf '\e[?2004h\e[>1u\e[>4;2m'; seq 1 200000; cat`, '200000');
  await skerry.crash();
  const viewer = view(skerry, id, 2000);
  await expect.poll(viewer.text).toContain('200000');
  for (const mode of ['\x1b[?2004h', '\x1b[>1u', '\x1b[>4;2m']) expect(viewer.screen.snapshot()).toContain(mode);
});

test('a program hears of new colours only if it has asked to', async ({ skerry }) => {
  const listen = (mode: string) => open(skerry, `stty -icanon -echo; printf '${mode}ready'; cat -v`, 'ready');
  const ids = [await listen(String.raw`\e[?2031h`), await listen('')];
  await skerry.call('settings.set', { key: 'terminalPalette', value: 'solarized-light' });
  await skerry.call('terminal.wait', { id: ids[0], text: '997;2n' });
  await skerry.call('settings.set', { key: 'terminalPalette', value: 'nord' });
  await skerry.call('terminal.wait', { id: ids[0], text: '997;1n' });
  const texts = await Promise.all(ids.map(async (id) => (await skerry.call('terminal.read', { id })).text));
  await skerry.call('settings.reset', { key: 'terminalPalette' });
  expect(texts).toEqual(['ready^[[?997;2n^[[?997;1n', 'ready']);
});

test('the daemon alone answers queries, with the colours of the last view', async ({ skerry }) => {
  const ask = String.raw`stty -icanon -echo; echo ready; read -n1; printf '\e]11;?\a\e[?996n\e[c'; cat -v`;
  const id = await open(skerry, ask, 'ready');
  const viewer = view(skerry, id);
  viewer.setScheme('light');
  await expect.poll(viewer.text).toContain('ready');
  viewer.type('x');
  await expect.poll(viewer.text).toContain('^[[?1;2c');
  await skerry.crash();
  await skerry.call('terminal.write', { id, data: '.' });
  await expect.poll(viewer.text).toBe('ready\n^[]11;rgb:fafa/fbfb/fcfc^[\\^[[?997;2n^[[?1;2c.');
  expect(viewer.answers).toBe('');

  viewer.close();
  await skerry.crash();
  await open(skerry, String.raw`stty -icanon -echo; printf '\e]11;?\a'; cat -v`, 'rgb:fafa/fbfb/fcfc');
});

test('a stalled viewer holds up nothing, and then gets the present', async ({ skerry }) => {
  const id = await open(skerry, 'read; seq 1 2000000');
  const viewer = view(skerry, id);
  viewer.stalled = true;
  await expect.poll(() => viewer.resets).toBe(1);
  viewer.type('\r');
  expect(await skerry.call('terminal.wait', { id })).toMatchObject({ exitCode: 0 });
  expect(viewer.bytes).toBeLessThan(400_000);

  viewer.resume();
  await expect.poll(() => viewer.exits).toEqual([0]);
  expect(viewer.screen.lines('all').at(-1)).toBe('2000000');
});
