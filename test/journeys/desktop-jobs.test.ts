import { spawn } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { isAlive } from '../../src/platform/processes.ts';
import { failure, startDesktop } from '../harness/desktops.ts';
import { test } from '../harness/fixtures.ts';

async function jobsIn(skerry) {
  const desktop = await startDesktop(skerry);
  const file = (name: string) => join(desktop.home, name);
  return {
    ...desktop,
    file,
    start: async (command: string, more = {}) => (await desktop.call('job.start', { command, ...more })).job,
    find: async (job: string) => (await desktop.call('job.list')).jobs.find(({ id }) => id === job),
    /** The pid that a command writes to this file. */
    async pidIn(name: string) {
      await expect.poll(() => existsSync(file(name)) && readFileSync(file(name), 'utf8')).toMatch(/\n/);
      return Number(readFileSync(file(name), 'utf8'));
    },
  };
}

test('jobs and runs are found again after any kill, and run once', async ({ skerry }) => {
  const { id, call, start, file, pidIn, killWorker, hold } = await jobsIn(skerry);
  const untilGo = 'echo ran >> count; until [ -e go ]; do sleep 0.02; done; echo héllo; exit 3';
  const job = await start(untilGo);
  await skerry.crash();
  const running = call('desktop.run', { command: `echo $$ > run; ${untilGo}` });
  await pidIn('run');
  // Others act beside a command that runs.
  await call('desktop.act', { steps: [{ do: 'move', x: 1, y: 1 }] });
  const limited = await start('sleep 999', { limitMs: 300 });
  await killWorker();
  expect(await call('job.wait', { job: limited })).toMatchObject({ status: 'timed-out' });
  expect(await call('job.wait', { job, timeoutMs: 0 })).toMatchObject({ status: 'running', timedOut: true });
  writeFileSync(file('go'), '');
  expect(await call('job.wait', { job })).toMatchObject({ status: 'exited', exitCode: 3, output: 'héllo\n' });
  expect(await running).toEqual({ output: 'héllo\n', exitCode: 3, timedOut: false });
  expect(readFileSync(file('count'), 'utf8')).toBe('ran\nran\n');

  const [program, ...args] = [...skerry.command, 'desktop', 'run', id, 'echo $$ > orphan; sleep 999'];
  const caller = spawn(program, args, { env: skerry.env });
  const orphan = await pidIn('orphan');
  caller.kill('SIGKILL');
  await expect.poll(() => isAlive(orphan)).toBe(false);
  expect((await hold()).unknown).toBeUndefined();

  expect((await failure(call('desktop.run', { command: 'kill -9 $PPID' }))).code).toBe('OUTCOME_UNKNOWN');
  expect((await hold()).unknown).toMatchObject({ what: 'run' });
});

test('only a group that is proven to be the job is signalled, and Stop all ends jobs', async ({ skerry }) => {
  const { call, start, find, file, pidIn } = await jobsIn(skerry);
  const job = await start(
    `sh -c 'trap "" TERM; echo $$ > stubborn; sleep 999' & setsid sh -c 'echo $$ > strayed; exec sleep 999' & wait`,
  );
  const headless = await start('echo $$ > headless; exec sleep 999');
  const [stubborn, strayed, left] = [await pidIn('stubborn'), await pidIn('strayed'), await pidIn('headless')];
  process.kill((await find(headless)).pid, 'SIGKILL');
  await call('job.wait', { job: headless });

  // A record whose pid is by now another process's, and one that cannot be read.
  const bystander = spawn('sleep', ['999'], { detached: true });
  onTestFinished(() => void bystander.kill());
  const record = (id: string) => file(`../state/jobs/${id}.json`);
  writeFileSync(
    record('j_reused'),
    JSON.stringify({ ...JSON.parse(readFileSync(record(job), 'utf8')), id: 'j_reused', pid: bystander.pid, start: 1 }),
  );
  writeFileSync(record('j_torn'), '{"id":"j_to');
  expect(await call('job.stop', { job: 'j_reused' })).toMatchObject({ status: 'leader-gone' });
  expect(await call('job.stop', { job: headless })).toMatchObject({ status: 'leader-gone', left: [left] });
  expect((await failure(call('job.stop', { job: 'j_torn' }))).message).toContain('may still run');

  await skerry.call('control.stop', {});
  await expect.poll(() => find(job)).toMatchObject({ status: 'stopped', left: [strayed] });
  expect([stubborn, strayed, left, bystander.pid].map(isAlive)).toEqual([false, true, true, true]);
  expect(await find('j_torn')).toEqual({ id: 'j_torn', status: 'unreadable' });
});

test('a run whose connection closes under it is not run again by a repeat of its request', async ({ skerry }) => {
  const { call, file, pidIn } = await jobsIn(skerry);
  const input = { command: 'echo ran >> count; echo $$ > run; sleep 999', requestId: 'once' };
  const connection = new AbortController();
  const first = failure(call('desktop.run', input, connection.signal));
  const pid = await pidIn('run');
  connection.abort();
  await first;
  await expect.poll(() => isAlive(pid)).toBe(false);

  await expect(call('desktop.run', input)).rejects.toThrow('The connection closed');
  expect(readFileSync(file('count'), 'utf8')).toBe('ran\n');
});
