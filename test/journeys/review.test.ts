import { existsSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { launch } from '../harness/agents.ts';
import { checkScreen } from '../harness/axe.ts';
import { cardOf, openCanvas } from '../harness/browser.ts';
import { test } from '../harness/page-fixtures.ts';
import { createRepository, launchInWorktree, writeFiles } from '../harness/repository.ts';

const read = (...parts: string[]) => readFileSync(join(...parts), 'utf8');
const numbered = (changes = {}) =>
  Array.from({ length: 20 }, (_, at) => `${changes[at + 1] ?? `const line${at + 1} = 0;`}\n`).join('');
const setLine = (line: number, value: number) => ({ shell: `sed -i '${line}s/= .*/= ${value};/' total.js` });
const unasked = { profile: 'unconfined', confirm: true };
const reviewOf = (skerry, id: string) => async () =>
  (await skerry.call('review.list', {})).reviews.find((each) => each.id === id);

test('three agents work in worktrees: two collide, a comment is acted on, and one branch is merged', async ({
  skerry,
  model,
  page,
}) => {
  const { git } = createRepository(skerry, { 'total.js': numbered() });
  const start = (cue: string, step) =>
    launch(skerry, {
      ...unasked,
      environment: { kind: 'worktree' },
      prompt: model.script(cue, step, { say: 'Done.' }),
    });
  const agents = [
    await start('Round up', setLine(3, 1)),
    await start('Round down', setLine(3, 2)),
    await start('Add tax', setLine(18, 3)),
  ];
  const [up, down, tax] = agents;
  for (const agent of agents)
    await expect.poll(async () => (await skerry.call('agent.result', { id: agent.id })).text).toBe('Done.');

  await page.setViewportSize({ width: 2600, height: 1500 });
  await openCanvas(page, skerry);
  await cardOf(page, up.id).getByText('Changes the same lines as Round down, in total.js').waitFor();
  await cardOf(page, down.id).getByText('Changes the same lines as Round up, in total.js').waitFor();
  await expect.poll(reviewOf(skerry, tax.id)).toMatchObject({ files: 1, collisions: [] });

  await cardOf(page, up.id).getByRole('button', { name: '1 file +1 −1' }).click();
  const diff = cardOf(page, `c${up.id.slice(1)}`);
  await diff.locator('[data-kind=added] .hljs-number', { hasText: '1' }).waitFor();
  await diff.getByRole('button', { name: 'Comment on line 3' }).click();
  await page.keyboard.type('Make it five');
  await diff.getByRole('button', { name: 'Show unified' }).click();
  await diff.getByRole('button', { name: 'Comment on removed line 3' }).click();
  await page.keyboard.type('This was fine');
  model.script('Make it five', setLine(3, 5), { say: 'It is five.' });
  await diff.getByRole('button', { name: 'Send 2 comments' }).click();
  await diff.getByText('const line3 = 5;').waitFor();
  expect(await up.reply()).toBe('It is five.');
  expect(model.promptsBeside('Make it five').at(-1)).toContain(
    'total.js:3\n> const line3 = 1;\nMake it five\n\ntotal.js, the removed line 3\n> const line3 = 0;\nThis was fine',
  );

  await diff.getByRole('button', { name: 'Merge…' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Merge' }).click();
  await diff.getByText('No changes.').waitFor();
  expect([git('log', '--format=%s'), read(skerry.project, 'total.js')]).toEqual([
    'Round up\nBegin',
    numbered({ 3: 'const line3 = 5;' }),
  ]);
  await expect.poll(reviewOf(skerry, down.id)).toMatchObject({ behind: 1, collisions: [] });

  await cardOf(page, down.id).getByRole('button', { name: 'Card menu' }).dispatchEvent('click');
  await page.getByRole('menuitem', { name: 'Remove' }).click();
  const dialog = page.getByRole('dialog', { name: 'Remove “Round down”?' });
  await dialog.getByText('Uncommitted: total.js').waitFor();
  await dialog.getByLabel('Keep nothing').check();
  await dialog.getByRole('button', { name: 'Remove' }).click();
  await dialog.waitFor({ state: 'detached' });
  expect(git('branch', '--list', 'skerry/round-down*')).toBe('');
});

test("one turn can be seen and undone, and checkpoints leave the person's repository alone", async ({
  skerry,
  model,
}) => {
  const { git } = createRepository(skerry, { 'total.js': numbered(), 'old.txt': 'old\n' });
  writeFiles(skerry.project, { 'staged.txt': 'staged\n' });
  git('add', 'staged.txt');
  const repository = () => [
    read(skerry.project, '.git/index'),
    readdirSync(join(skerry.project, '.git'), { recursive: true }),
  ];
  const before = repository();
  const agent = await launch(skerry, unasked);
  const { id } = agent;
  await agent.becomes('idle');
  const work = {
    First: [setLine(3, 1), { shell: 'rm old.txt; echo new > new.txt' }],
    Second: [setLine(18, 2)],
    Third: [setLine(18, 3)],
    'Idle talk': [],
  };
  for (const [cue, steps] of Object.entries(work)) {
    await agent.send(model.script(cue, ...steps, { say: `${cue} done.` }));
    await agent.reply();
  }
  await skerry.crash();

  // A file that keeps changing leaves no pile of its past, and the checkpoints stay.
  const store = join(skerry.home, 'private/review');
  const objects = () => readdirSync(store, { recursive: true }).filter((name) => /\/\w\w\/\w+$/.test(name));
  const has = (blob: string) => objects().some((name) => name.endsWith(blob.slice(2)));
  const versions = [];
  async function change() {
    writeFiles(skerry.project, { 'app.log': Buffer.alloc((17 << 20) + versions.length) });
    versions.push(git('hash-object', 'app.log'));
    await skerry.call('review.files', { id });
    return [versions[0], versions.at(-1)].map(has);
  }
  expect(await change()).toEqual([true, true]);
  for (const name of objects()) utimesSync(join(store, name), 0, 0);
  // A look that meets a half-written file counts less than it stores, so the number of changes that it takes can vary.
  await expect.poll(change).toEqual([false, true]);
  rmSync(join(skerry.project, 'app.log'));

  const { turns } = await skerry.call('review.turns', { id });
  expect(turns.map(({ summary }) => summary)).toEqual(['Third done.', 'Second done.', 'First done.']);
  const [, second, first] = turns.map(({ turn }) => ({ id, turn }));
  expect((await skerry.cli('review', 'files', id, '--turn', `${first.turn}`)).stdout).toMatch(
    /added +new.txt.*\nremoved +old.txt.*\nchanged +total.js +\+1 -1\n$/,
  );
  await expect(skerry.call('review.undo', second)).rejects.toThrow('The same lines of total.js have changed since');
  await skerry.call('review.undo', first);
  expect(read(skerry.project, 'total.js')).toBe(numbered({ 18: 'const line18 = 3;' }));
  expect(readdirSync(skerry.project).toSorted()).toEqual(['.git', 'old.txt', 'staged.txt', 'total.js']);

  await skerry.call('review.undo', { id, turn: (await skerry.call('review.turns', { id })).turns[0].turn });
  expect(read(skerry.project, 'new.txt')).toBe('new\n');
  expect(repository()).toEqual(before);
});

test('a conflict, a dirty base and a moved base each land whole or change nothing', async ({ skerry }) => {
  const { git, gitIn, commit } = createRepository(skerry, { 'total.js': numbered(), 'other.txt': 'a\n' });
  const [clashing, { id, cwd, branch }] = [await launchInWorktree(skerry), await launchInWorktree(skerry)];
  commit({ 'total.js': numbered({ 3: 'theirs' }) }, 'Theirs', clashing.cwd);
  commit({ 'total.js': numbered({ 3: 'mine' }) }, 'Mine');
  const everything = () => [git('for-each-ref'), git('status', '--porcelain'), gitIn(clashing.cwd, 'status')];
  const untouched = everything();
  await expect(skerry.call('review.merge', { id: clashing.id })).rejects.toThrow('conflicts with main in total.js');
  await expect(skerry.call('review.rebase', { id: clashing.id })).rejects.toThrow(
    'The commit “Theirs” conflicts with main in total.js',
  );
  expect(everything()).toEqual(untouched);

  writeFiles(cwd, { 'total.js': numbered({ 18: 'tax' }) });
  gitIn(cwd, 'commit', '-qam', 'Tax\n\nWith a body.', '--author', 'Other <other@example.com>');
  writeFiles(cwd, { 'b.txt': 'b\n' });
  await expect(skerry.call('review.rebase', { id })).rejects.toThrow('Not committed yet: b.txt');
  await skerry.json('review', 'commit', id, 'Add b');
  await expect(skerry.call('review.push', { id })).rejects.toThrow('has no remote');
  const origin = join(skerry.root, 'origin.git');
  git('init', '-q', '--bare', origin);
  git('remote', 'add', 'origin', origin);
  await skerry.call('review.push', { id });
  await skerry.call('review.rebase', { id });
  expect(gitIn(cwd, 'log', '--format=%an %s %b')).toBe(
    'Tester Add b \nOther Tax With a body.\n\nTester Mine \nTester Begin',
  );
  expect(gitIn(cwd, 'status', '--porcelain')).toBe('');
  await expect(skerry.call('review.push', { id })).rejects.toThrow('push with force');
  await skerry.call('review.push', { id, force: true });
  expect(gitIn(origin, 'rev-parse', branch)).toBe(git('rev-parse', branch));

  writeFiles(skerry.project, { 'other.txt': 'unsaved\n', 'b.txt': 'in the way\n' });
  await expect(skerry.call('review.merge', { id })).rejects.toThrow('Your own changes to b.txt');
  rmSync(join(skerry.project, 'b.txt'));
  await skerry.call('review.merge', { id, squash: true, message: 'Add tax' });
  expect([git('log', '--format=%s'), git('status', '--porcelain')]).toEqual(['Add tax\nMine\nBegin', ' M other.txt']);
  expect(read(skerry.project, 'total.js')).toBe(numbered({ 3: 'mine', 18: 'tax' }));
  await expect.poll(reviewOf(skerry, id)).toMatchObject({ files: 0 });
  await skerry.call('agent.remove', { id });
  expect(existsSync(cwd)).toBe(false);

  git('switch', '-qc', 'elsewhere');
  commit({ 'total.js': numbered(), 'c.txt': 'c\n' }, 'Give way', clashing.cwd);
  await skerry.call('review.merge', { id: clashing.id });
  expect([git('show', 'main:c.txt'), existsSync(join(skerry.project, 'c.txt'))]).toEqual(['c', false]);
});

test('binary, huge, renamed and deep files, and an inner repository, are counted as they change', async ({
  skerry,
}) => {
  const { git } = createRepository(skerry, { 'a/b/total.js': numbered(), 'kept.txt': 'k\n' });
  const { id, cwd } = await launchInWorktree(skerry);
  await expect.poll(reviewOf(skerry, id)).toMatchObject({ files: 0, uncommitted: false });
  rmSync(join(cwd, 'a/b/total.js'));
  await expect.poll(reviewOf(skerry, id)).toMatchObject({ files: 1, removed: 20, uncommitted: true });
  writeFiles(cwd, {
    'moved.js': numbered(),
    'logo.png': Buffer.from([0, 1, 2]),
    'dump.sql': Buffer.alloc(21 << 20),
    'long.txt': `${'x'.repeat(999)}\n`.repeat(1e4),
  });
  git('init', '-q', join(cwd, 'vendor'));
  expect((await skerry.call('review.files', { id })).files).toMatchObject([
    { path: 'logo.png', opaque: 'binary' },
    { path: 'long.txt', added: 1e4 },
    { path: 'moved.js', oldPath: 'a/b/total.js', change: 'renamed' },
    { path: 'dump.sql', opaque: 'large' },
    { path: 'vendor', change: 'added', opaque: 'repository' },
  ]);
  await expect(skerry.call('review.diff', { id })).rejects.toMatchObject({ code: 'TOO_LARGE' });
  const { token } = await skerry.call('link.create', { name: 'Outsider', cwd: skerry.project });
  await expect(skerry.as(token)('review.diff', { id })).rejects.toMatchObject({ code: 'FORBIDDEN' });
});

describe('with two providers', () => {
  test.override({ clis: ({}, use) => use(['claude', 'codex']) });

  test('one prompt is tried on both, their diffs are compared, and one is kept', async ({ skerry, model, page }) => {
    const { git } = createRepository(skerry, { 'total.js': numbered() });
    const failing = { cwd: skerry.project, prompt: 'Never', providers: ['claude', 'pi'] };
    await expect(skerry.call('trial.start', failing)).rejects.toThrow('Pi was not found');
    expect(git('branch', '--list', 'skerry/*')).toBe('');

    const prompt = model.script('Name the place', { shell: 'sed -i "3s|.*|// $PWD|" total.js' }, { say: 'Named.' });
    await openCanvas(page, skerry);
    await page.getByRole('button', { name: 'Start an agent' }).click();
    const dialog = page.getByRole('dialog', { name: 'New agent' });
    await dialog.getByLabel('Try several and compare').check();
    await dialog.getByLabel('Codex').check();
    await dialog.getByLabel(/^Unconfined/).check();
    await dialog.getByLabel(/^I accept/).check();
    await dialog.getByRole('textbox', { name: 'Prompt' }).fill(prompt);
    await page.keyboard.press('Enter');
    const reviews = async () => (await skerry.call('review.list', {})).reviews;
    await expect
      .poll(reviews)
      .toMatchObject(
        [1, 2].map(() => ({ title: expect.stringContaining('Name the place'), files: 1, collisions: [] })),
      );
    const { agents } = await skerry.call('agent.list', {});
    const [claude, codex] = ['claude', 'codex'].map((name) => agents.find(({ provider }) => provider === name));
    await expect(skerry.call('trial.keep', { id: codex.id })).rejects.toThrow(/Uncommitted: total.js.*--others/);

    await cardOf(page, claude.id)
      .getByRole('button', { name: /^1 file/ })
      .click();
    const diff = cardOf(page, `c${claude.id.slice(1)}`);
    await diff.getByRole('button', { name: /^codex/ }).click();
    await diff.getByLabel('Show', { exact: true }).selectOption("Difference from claude's");
    await diff.locator('[data-kind=removed]', { hasText: claude.cwd }).waitFor();
    await diff.locator('[data-kind=added]', { hasText: codex.cwd }).waitFor();
    await checkScreen(page, 'Trial');
    await diff.getByRole('button', { name: 'Keep this one…' }).click();
    await page.getByLabel('Keep nothing').check();
    await page.getByRole('button', { name: 'Remove' }).click();
    await cardOf(page, `c${codex.id.slice(1)}`).waitFor();
    expect([existsSync(claude.cwd), (await reviews()).map(({ id, trial }) => [id, trial])]).toEqual([
      false,
      [[codex.id, undefined]],
    ]);
  });
});
