import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { linkKeeper } from '../kernel/keeper-link.ts';
import { openLog } from '../platform/log.ts';
import { readFrames, sendFrame } from '../platform/wire.ts';
import { createChildren } from './children.ts';
import { serveDaemon } from './requests.ts';

test('frames arrive whole and in order, however the wire cuts them', () => {
  const frame = fc.tuple(
    fc.record({ id: fc.string({ unit: 'grapheme' }) }),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  );
  fc.assert(
    fc.property(fc.array(frame, { minLength: 1 }), fc.integer({ min: 1, max: 60 }), (frames, length) => {
      const wire = new PassThrough();
      for (const [header, body] of frames) sendFrame(wire, header, body);
      const bytes = wire.read();
      const got = [];
      const onChunk = readFrames((...parts) => got.push(parts));
      for (let at = 0; at < bytes.length; at += length) onChunk(bytes.subarray(at, at + length));
      expect(got).toEqual(frames);
    }),
    { seed: 7 },
  );
});

async function linked() {
  const root = mkdtempSync(join(tmpdir(), 'skerry-keeper-'));
  const children = createChildren(root);
  const server = createServer((wire) => {
    const send = serveDaemon(wire, children, {} as never, openLog(join(root, '.log')));
    send({ type: 'hello', protocol: 1, port: 0, socket: '', isNew: true });
  });
  await once(server.listen(join(root, '.wire')), 'listening');
  const wire = connect(join(root, '.wire'));
  onTestFinished(async () => {
    await children.retain([]);
    wire.destroy();
    server.close();
    rmSync(root, { recursive: true });
  });
  return linkKeeper(wire, () => undefined);
}

const piped = (line: string) => ({ file: '/bin/sh', args: ['-c', line], cwd: '/', env: { PATH: '/usr/bin:/bin' } });

test('a piped child gets its input as it is, and all its output comes before its exit', async () => {
  const keeper = await linked();
  const input = Buffer.from(Array.from({ length: 1_000_000 }, (_, index) => index % 251));
  const output: Buffer[] = [];
  await keeper.request('spawn', { id: 'p', program: piped(`head -c ${input.length}; echo noise >&2; exit 4`) });
  await keeper.request('write', { id: 'p' }, input);
  const exit = await new Promise((resolve) => {
    void keeper.follow('p', 0, {
      output(bytes, offset) {
        output.push(bytes);
        keeper.markHandled('p', offset + bytes.length);
      },
      exit: resolve,
    });
  });
  expect(exit).toMatchObject({ exitCode: 4 });
  expect(Buffer.concat(output).equals(input)).toBe(true);
  await expect(keeper.request('write', { id: 'p' }, input)).rejects.toMatchObject({ code: 'STALE' });
});

test('a piped child that cannot start is named, and one that is ended reports its signal', async () => {
  const keeper = await linked();
  const missing = { ...piped(''), file: '/no/such/program' };
  await expect(keeper.request('spawn', { id: 'a', program: missing })).rejects.toThrow('/no/such/program');
  await keeper.request('spawn', { id: 'b', program: piped('exec cat') });
  await keeper.request('end', { id: 'b' });
  expect(await keeper.request('state', { id: 'b' })).toMatchObject({ running: false, exitCode: 129 });
});
