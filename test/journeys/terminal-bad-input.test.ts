import { createCipheriv } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../harness/fixtures.ts';
import { run } from '../harness/skerry.ts';
import { open, view, waitForText } from '../harness/terminals.ts';

/** Of the daemon and the keeper together. `VmHWM` is the most that each has ever held. */
async function megabytes(skerry, field: 'VmRSS' | 'VmHWM') {
  const { pid, keeperPid } = await skerry.call('daemon.status', {});
  const kilobytes = (each) =>
    Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${each}/status`, 'utf8'))[1]);
  return (kilobytes(pid) + kilobytes(keeperPid)) / 1024;
}

/** Returns a function that checks that a shell, opened now, still answers. */
async function bystander(skerry) {
  const viewer = view(skerry, await open(skerry, undefined, '$'));
  viewer.fit({ cols: 50, rows: 10 });
  let asked = 0;
  return async () => {
    viewer.type(`echo answer$((${++asked}))\r`);
    await expect.poll(viewer.text).toContain(`answer${asked}`);
  };
}

const FLOODS = {
  'random bytes': 'stty -echo; cat random',
  'huge counts': String.raw`yes $'x\e[2000000000b\e[2000000000S\e[9999L\e[9999^\e[2000000000@' | head -n 5000`,
  'an endless escape string': String.raw`printf '\e]0;'; head -c 30000000 /dev/zero | tr '\0' x`,
  'a 100 MB line': String.raw`head -c 100000000 /dev/zero | tr '\0' x`,
};

test.for(Object.entries(FLOODS))('%s leaves others responsive and memory bounded', async ([, flood], { skerry }) => {
  const seeded = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16));
  writeFileSync(join(skerry.project, 'random'), seeded.update(Buffer.alloc(3_000_000)));
  const answers = await bystander(skerry);
  const before = await skerry.call('daemon.status', {});
  const id = await open(skerry, String.raw`${flood}; printf '\030\ecwell again'`);

  while ((await skerry.call('terminal.wait', { id, timeoutMs: 200 })).timedOut) await answers();
  await answers();
  expect(await skerry.read(id)).toBe('well again');
  expect(await skerry.call('daemon.status', {})).toEqual(before);
  expect(await megabytes(skerry, 'VmHWM')).toBeLessThan(400);
});

test('a 1 MB paste waits for a program that is not reading, and more than it can hold is refused', async ({
  skerry,
}) => {
  const answers = await bystander(skerry);
  const late = 'stty raw -echo; echo ready; until [ -e go ]; do sleep 0.05; done; head -c 1048576 | tr -cd p | wc -c';
  const id = await open(skerry, late, 'ready');
  const paste = () => skerry.call('terminal.write', { id, data: 'p'.repeat(2 ** 20) });
  for (let pastes = 0; pastes < 16; pastes++) await paste();
  await expect(paste()).rejects.toMatchObject({ code: 'BUSY' });
  await answers();

  writeFileSync(join(skerry.project, 'go'), '');
  await waitForText(skerry, id, '1048576');
});

test('while nothing can be written to the disk, terminals go on; an exit is recorded afterwards', async ({
  skerry,
}) => {
  const answers = await bystander(skerry);
  const id = await open(skerry, 'read; seq 1 1000000');
  const viewer = view(skerry, id);
  const before = await skerry.call('daemon.status', {});
  const limitFiles = (bytes: string) =>
    Promise.all([before.pid, before.keeperPid].map((pid) => run(['prlimit', `--pid=${pid}`, `--fsize=${bytes}:`])));
  await expect.poll(() => viewer.resets).toBe(1);

  await limitFiles('0');
  try {
    viewer.type('\r');
    await waitForText(skerry, id, '1000000');
    await answers();
    expect(await skerry.read(id, 1000)).toMatch(/^999001\n/);
  } finally {
    await limitFiles('unlimited');
  }
  expect(await skerry.call('terminal.wait', { id })).toMatchObject({ exitCode: 0 });
  expect(await skerry.call('daemon.status', {})).toEqual(before);
});

test('three rounds of 60 terminals with 1 MB each leave memory where it was', async ({ skerry }) => {
  const before = await megabytes(skerry, 'VmRSS');
  for (let round = 0; round < 3; round++) {
    const filling = Array.from({ length: 60 }, () =>
      open(skerry, 'yes "$(seq -s " " 30)" | head -c 1000000; echo full; cat', 'full'),
    );
    await Promise.all((await Promise.all(filling)).map((id) => skerry.call('terminal.remove', { id })));
  }
  // One round's output is 60 MB, and so are its screens. What stays is compiled code.
  await expect.poll(() => megabytes(skerry, 'VmRSS'), { interval: 500 }).toBeLessThan(before + 40);
});
