/** What a script can and cannot do. No agent runs here: steps are questions, or dry. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../harness/fixtures.ts';
import { writeFiles } from '../harness/repository.ts';
import { itemsOf, runWorkflow } from '../harness/workflows.ts';

async function answer(skerry, title: string, text: string) {
  const find = async () => (await itemsOf(skerry)).find((item) => item.title === title);
  await expect.poll(find).toBeDefined();
  await skerry.call('inbox.answer', { id: (await find()).id, answer: text });
}

test('a dry run of TypeScript, as an editor saved it, gives the plan and starts nothing', async ({ skerry }) => {
  writeFiles(skerry.project, {
    'part.js': "export const meta = { name: 'Part' };\nreturn agent(`part ${args.n}`, {}, 'made up');",
  });
  const text = [
    '\ufeffexport const meta: { name: string } = { name: "Plan" };',
    'phase("Find");',
    'const files = await agent<string[]>("find", { schema: { type: "array", items: { type: "string" } } });',
    'phase("Fix");',
    'return [files, await ask("Go?", ["Yes", "No"]), await workflow("part", { n: args as number })];',
  ].join('\r\n');
  const { view, outcome } = await runWorkflow(skerry, { text, file: 'flow.ts', args: 7, dryRun: true });
  expect(view).toContain('Dry run of Plan\nFind (1)\n  find\nFix (2)\n  Go?\n  part 7\nIt would run 3 steps');
  expect(await outcome()).toMatchObject({ status: 'done', result: [['sample'], 'Yes', 'made up'] });
  expect(await skerry.call('workspace.state', {})).toMatchObject({ agents: [], items: [], cards: [], runs: [] });
});

test('a dry run that fails is an error, and one that lacks an await says so', async ({ skerry }) => {
  writeFiles(skerry.project, { 'typo.js': "await agent('First');\nawait pipeline([1], () => agnet('Next'));" });
  expect(await skerry.cli('workflow', 'run', 'typo.js', '--dry-run')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/First\nIt fails: .*typo\.js:2: ReferenceError: 'agnet'/),
  });
  expect((await runWorkflow(skerry, { text: "agent('Lost');", dryRun: true })).view).toContain('Is an await missing?');
});

test("a dry run checks each step's schema, sample and folder", async ({ skerry }) => {
  const tryOut = (call: string) => runWorkflow(skerry, { text: `await agent('Look', ${call});`, dryRun: true });
  await expect(tryOut("{ schema: { properties: { n: { type: 'int' } } } }")).rejects.toThrow(
    /:1: agent\(\): schema\.properties\.n\.type: .*"integer"/,
  );
  await expect(tryOut("{ schema: { properties: { n: 'string' } } }")).rejects.toThrow('schema.properties.n: ');
  await expect(tryOut("{ schema: { type: 'number' } }, 'seven'")).rejects.toThrow('The sample does not fit');
  expect((await tryOut("{ cwd: 'nowhere', schema: { type: ['string', 'null'] } }")).view).toMatch(
    /nowhere does not exist.*\nIt would run 1 step/,
  );
});

test('a syntax error names its file and line', async ({ skerry }) => {
  const cases = [
    ['a.js', 'const a = 1;\n\nconst = 2;', /a\.js:3: Syntax error/],
    ['b.ts', 'let a: number;\nlet a;', /b\.ts:2: Syntax error/],
    ['c.js', "log(1);\nimport fs from 'node:fs';", /c\.js:2: A workflow imports nothing/],
    ['d.js', Buffer.from('\ufefflog(1)', 'utf16le'), /d\.js is not UTF-8/],
  ] as const;
  for (const [file, text, message] of cases) await expect(runWorkflow(skerry, { file, text })).rejects.toThrow(message);
});

test('a script that misbehaves ends its own run with the cause, and the daemon answers meanwhile', async ({
  skerry,
}) => {
  const cases = {
    'await parallel([() => { const all = []; for (;;) all.push(new Float64Array(1e6)); }]); return 1;':
      /128 MB of memory/,
    'const f = () => f() + 1; await parallel([f]); return 1;': /stack overflow/,
    'try { await parallel(Array(5000).fill(() => 1)); } catch {} return 1;':
      /5000 items, and the limit of a fan-out is 4096/,
    'for (;;) void agent("x");': /may have 10000 steps/,
    '\nreturn Date.now();': /^\/.*:2: The clock is not available/,
    'return new (new Date(0).constructor)();': /The clock/,
    'return Math.random();': /Math.random is not available/,
    'return [typeof fetch, typeof require, typeof process, typeof std].map((type) => { if (type === "undefined") throw "none"; });':
      /none/,
    'await import("node:fs");': /could not load module/i,
    'await new Promise(() => {});': /nothing will settle/,
    '\n\nawait parallel([() => agent("x", { shema: {} })]);': /:3: agent\(\): Unrecognized key: "shema"/,
    'await agent("x", { provider: "nobody" });': /There is no provider nobody/,
    'await agent("x", { profile: "auto" });': /cannot have auto/,
    'await workflow("../../outside");': /is outside/,
  };
  const { pid } = await skerry.call('daemon.status', {});
  const endless = await runWorkflow(skerry, { text: 'for (;;) try { while (true); } catch {}', file: 'endless.js' });
  for (const [text, cause] of Object.entries(cases)) {
    const { outcome } = await runWorkflow(skerry, { text });
    expect.soft(await outcome()).toMatchObject({ status: 'failed', error: expect.stringMatching(cause) });
  }
  expect((await endless.outcome()).error).toContain('endless loop');
  expect(await skerry.call('daemon.status', {})).toMatchObject({ pid });
  expect((await skerry.call('agent.list', {})).agents).toEqual([]);
});

test('after a crash steps replay in the order they ended, and after an edit only the changed one is asked', async ({
  skerry,
}) => {
  const script = (names) => `
    const order = [];
    await parallel(${JSON.stringify(names)}.map((name) => async () => order.push(await ask(name))));
    if (await ask('Last, after ' + order) === 'fail') throw new Error('As told.');
    return order;`;
  const run = await runWorkflow(skerry, { text: script(['A', 'B', 'C']) });
  for (const name of ['C', 'A', 'B']) await answer(skerry, name, name.toLowerCase());
  await expect.poll(() => itemsOf(skerry)).toHaveLength(1);
  // What it runs after a crash is the text that it began with.
  writeFiles(skerry.project, { 'flow.js': script(['D', 'B', 'C']) });
  await skerry.crash();
  await answer(skerry, 'Last, after c,a,b', 'fail');
  expect(await run.outcome()).toMatchObject({
    status: 'failed',
    error: expect.stringMatching(/flow\.js:4: As told\.$/),
  });
  const saved = JSON.parse(readFileSync(join(skerry.home, 'files/workflows', run.id, 'result.json'), 'utf8'));
  expect(saved.steps.map(({ result }) => result)).toEqual(['a', 'b', 'c', 'fail']);

  await skerry.json('workflow', 'resume', run.id);
  await answer(skerry, 'D', 'd');
  await answer(skerry, 'Last, after c,b,d', 'fine');
  expect(await run.outcome()).toMatchObject({ status: 'done', result: ['c', 'b', 'd'] });
});

test("a link's run is approved once, reads only its own folder, and wakes it at the end", async ({ skerry }) => {
  const link = skerry.as((await skerry.call('link.create', { name: 'Outsider', cwd: skerry.project })).token);
  await expect(link('workflow.run', { file: '../../.bashrc' })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  const running = link('workflow.run', { script: "await ask('Go?'); return 42;" });
  await answer(skerry, `Wants to run a workflow in ${skerry.project} (profile ask)`, 'allow');
  const { id } = await running;
  await expect.poll(() => itemsOf(skerry)).toHaveLength(1);
  await skerry.call('workflow.cancel', { id });
  expect(await itemsOf(skerry)).toEqual([]);
  expect((await link('event.wait', {})).events[0].signals).toMatchObject([
    { trigger: 'workflow', text: expect.stringContaining('was cancelled') },
  ]);
});

test('at a terminal, the command follows the run', async ({ skerry }) => {
  writeFiles(skerry.project, { 'flow.js': "phase('Ask'); log('Hello', args); return { said: await ask('Go?') };" });
  const { id } = await skerry.call('terminal.open', {
    cwd: skerry.project,
    command: 'skerry workflow run flow.js --args [1]',
  });
  await expect.poll(() => skerry.read(id)).toMatch(/Hello \[1\][^]*◆ Go\? +skerry inbox list/);
  await answer(skerry, 'Go?', 'yes');
  expect(await skerry.call('terminal.wait', { id })).toMatchObject({ exitCode: 0 });
  expect(await skerry.read(id)).toMatch(/Ask: 1 of 1[^]*"said": "yes"/);
});
