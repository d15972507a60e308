import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, vi } from 'vitest';
import { test } from '../harness/fixtures.ts';
import { stateOf } from '../harness/output.ts';
import { numbers, open, view, waitForText } from '../harness/terminals.ts';

/** For each program: how to start it, what it then shows, some keys, what they bring, and the keys that end it. */
const PROGRAMS = {
  vim: ['vim -u DEFAULTS -n lines', 'lines', 'G', '500', ':q\r'],
  less: ['less lines', 'lines', 'G', '(END)', 'q'],
  htop: ['htop -d 1000 -p 1', 'F10', 'h', 'CPU usage bar', 'qq'],
  tmux: [
    'tmux -f /dev/null -S socket new cat \\; set status off \\; bind -n Q kill-server \\; split -h "echo right; cat"',
    'right',
    'typed',
    'typed',
    'Q',
  ],
};

test.for(Object.entries(PROGRAMS))(
  '%s looks the same to a new viewer, also after a crash, and leaves the shell as it was',
  async ([, [command, ready, keys, effect, quit]], { skerry }) => {
    writeFileSync(join(skerry.project, 'lines'), numbers(500).join('\n'));
    const id = await open(skerry, `echo before; read; ${command}; echo after; cat`, 'before');
    const first = view(skerry, id);
    await expect.poll(() => first.resets).toBe(1);
    first.type('\r');
    await expect.poll(first.text).toContain(ready);
    first.type(keys);
    await expect.poll(first.text).toContain(effect);

    // The first viewer has seen every byte, and the second only a snapshot.
    const second = view(skerry, id);
    await vi.waitFor(() => expect(stateOf(second.screen)).toEqual(stateOf(first.screen)), 30_000);
    expect(first.screen.isAlternate).toBe(true);
    const seen = first.screen;
    await skerry.crash();
    await expect.poll(() => second.resets).toBe(2);
    await expect.poll(() => stateOf(second.screen)).toEqual(stateOf(seen));

    second.type(quit);
    await expect.poll(second.text).toMatch(/^before\n[^]*after$/);
    expect(second.screen.isAlternate).toBe(false);
  },
);

function isIndexed({ home }, id: string) {
  const sqlite = new Sqlite(join(home, 'private/skerry.db'), { readonly: true });
  const last = sqlite.prepare('SELECT 1 FROM searchBlocks WHERE source = ? AND isLast').get(id);
  sqlite.close();
  return last !== undefined;
}

test('search finds lines as they were shown, newest first, across all history', async ({ skerry }) => {
  const drawn = String.raw`printf 'a \e[31mNee\e[0mdle (1)\n'; seq 1 200000; printf 'needle gone\r\e[Kkept\nneedxx\b\ble (2)\nÉTÉ\e[3Cneedle (3)\n'; seq 1 200000`;
  const id = await open(skerry, `${drawn}; echo needle 4`, 'needle 4');
  const other = await open(skerry, 'echo needle 5', 'needle 5');
  const search = async (query: string, fields = {}) =>
    (await skerry.call('terminal.search', { query, ...fields })).matches;

  async function findsAll() {
    expect((await search('NEEDLE', { id })).map(({ text }) => text)).toEqual([
      'needle 4',
      'ÉTÉ   needle (3)',
      'needle (2)',
      'a Needle (1)',
    ]);
    expect(await search('été   n')).toHaveLength(1);
    expect(await search('(1)')).toHaveLength(1);
    expect(await search('31m')).toEqual([]);
    expect(await search('77777', { id })).toHaveLength(4);
    expect(await skerry.call('terminal.search', { query: 'needle', limit: 1 })).toEqual({
      matches: [{ id: other, text: 'needle 5' }],
      more: true,
    });
  }

  await findsAll();
  await expect.poll(() => isIndexed(skerry, id), { timeout: 20_000 }).toBe(true);
  await findsAll();
  await skerry.call('terminal.remove', { id });
  expect(isIndexed(skerry, id)).toBe(false);
});

test('a wait finds text that scrolled away before it began, but not what was cleared', async ({ skerry }) => {
  const command = String.raw`printf 'old\n\e[H\e[2J\e[3Jprêt \e[1min\e[0m\n'; seq 100000; echo done; cat`;
  const id = await open(skerry, command, 'done');
  const finds = async (text: string) => (await skerry.call('terminal.wait', { id, text, timeoutMs: 0 })).found;
  expect(await finds('prêt in')).toBe(true);
  expect(await finds('in\n1\n2')).toBe(true);
  expect(await finds('PRÊT')).toBe(false);
  expect(await finds('old')).toBe(false);
});

test('a restart runs in place, below the history and with plain modes', async ({ skerry }) => {
  const id = await open(skerry, String.raw`echo run; printf '\e[?1049h\e[?1000h\e[?25l\e[41mfull'; cat`, 'full');
  const viewer = view(skerry, id);
  await skerry.call('terminal.restart', { id });
  await expect.poll(viewer.text).toBe('run\nrun\n\n\nfull');

  const short = await open(skerry, 'echo once');
  for (let runs = 1; runs <= 5; runs++) {
    expect(await skerry.call('terminal.wait', { id: short })).toMatchObject({ exitCode: 0 });
    expect(await skerry.read(short)).toBe(Array(runs).fill('once').join('\n'));
    await skerry.call('terminal.restart', { id: short });
  }
});

test("a wait after a restart does not take the earlier run's text", async ({ skerry }) => {
  const id = await open(skerry, '[ -e ran ] && read; touch ran; echo listening; cat', 'listening');
  await skerry.call('terminal.restart', { id });
  const wait = (timeoutMs: number) => skerry.call('terminal.wait', { id, text: 'listening', timeoutMs });
  expect(await wait(0)).toMatchObject({ found: false });
  await skerry.call('terminal.write', { id, data: '\r' });
  expect(await wait(60_000)).toMatchObject({ found: true });
  await skerry.crash();
  expect(await wait(0)).toMatchObject({ found: true });
});

test('a dropped file gets a safe path, may come in parts, and goes with its terminal', async ({ skerry }) => {
  const id = await open(skerry, undefined, '$');
  const drop = { id, name: "../../-it's $(my) 写真\n.png", data: btoa('first ') };
  const { path, quoted } = await skerry.call('terminal.drop', drop);
  await skerry.call('terminal.drop', { ...drop, data: btoa('second'), appendTo: path });
  expect(basename(path)).toBe('it_s_my_写真_.png');
  expect((await skerry.call('terminal.drop', drop)).path).not.toBe(path);

  await skerry.call('terminal.write', { id, data: `cat ${quoted}\r` });
  await waitForText(skerry, id, 'first second');
  const outside = join(skerry.userHome, '.bashrc');
  await expect(skerry.call('terminal.drop', { ...drop, appendTo: outside })).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });
  expect(readFileSync(outside, 'utf8')).not.toContain('first');

  await skerry.call('terminal.remove', { id });
  expect(existsSync(path)).toBe(false);
});
