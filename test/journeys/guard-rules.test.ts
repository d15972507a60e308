/** The guard's verdicts from the real daemon, and the rules that people and repositories add. Checked commands are never run. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openCanvas } from '../harness/browser.ts';
import { test } from '../harness/page-fixtures.ts';

const check = (skerry, command: string, cwd = skerry.project) => skerry.call('guard.check', { command, cwd });

async function expectVerdicts(skerry, wanted: Record<string, string>, cwd?: string) {
  const got = {};
  for (const command of Object.keys(wanted)) got[command] = (await check(skerry, command, cwd)).verdict;
  expect(got).toEqual(wanted);
}

test('text is told from commands and cd is followed, also for a project in a temporary folder', async ({ skerry }) => {
  for (const project of [skerry.project, join(skerry.tmp, 'work/shop'), join(skerry.tmp, 'shop')]) {
    for (const folder of ['src', '../other']) mkdirSync(join(project, folder), { recursive: true });
    const verdicts = {
      "git commit -F - <<'E'\nrm -rf ../other\nE": 'allow',
      "grep -rn 'rm -rf /' src": 'allow',
      "bash <<'E'\nrm -rf ../other\nE": 'deny',
      'cd ../other && rm a.txt': 'deny',
      '(cd ../other; echo x > a.txt)': 'ask',
      'cd src && rm a.txt': 'allow',
      'rm -rf "$TMPDIR/scratch"': 'allow',
    };
    await expectVerdicts(skerry, verdicts, project);
  }
  expect((await skerry.json('guard', 'check', 'rm ../other/a.txt')).reason).toContain('Delete only in the project');
});

test("the person's rules and folders come from the CLI or the panel, and lift no denial", async ({ skerry, page }) => {
  const rules = [
    { verdict: 'ask', command: 'npm publish' },
    { verdict: 'deny', path: 'migrations', reason: 'Add a new one.' },
    { verdict: 'allow', command: 'git reset' },
    { verdict: 'allow', command: 'rm' },
  ];
  await skerry.json('settings', 'set', 'guardRules', JSON.stringify(rules));
  await skerry.json('settings', 'set', 'guardRoots', '["~/notes"]');
  await expectVerdicts(skerry, {
    'sh -c "npm --tag next publish"': 'ask',
    'npm run publish': 'allow',
    'echo x > migrations/1.sql': 'deny',
    'cat migrations/1.sql': 'allow',
    'git reset --hard': 'allow',
    'git reset --hard && git clean -fd': 'ask',
    'rm -rf ../other': 'deny',
    'rm ~/notes/old.md': 'allow',
    'rm -rf ~/notes': 'deny',
  });
  expect((await check(skerry, 'rm -r migrations')).reason).toContain('Add a new one.');
  expect((await skerry.cli('settings', 'set', 'guardRules', '[{"verdict":"ask"}]')).stderr).toContain(
    'a command or a path',
  );

  await openCanvas(page, skerry);
  await page.getByRole('button', { name: 'Settings' }).click();
  for (const [name, value] of [
    ['Guard rules', '[{ "verdict": "deny", "command": "make deploy" }]'],
    ['Further folders', '["~/drafts"]'],
  ]) {
    await page.getByRole('textbox', { name }).fill(value);
    await page.getByRole('textbox', { name }).blur();
  }
  await expect.poll(() => check(skerry, 'touch ~/drafts/a')).toEqual({ verdict: 'allow' });
  await expectVerdicts(skerry, { 'make deploy': 'deny', 'touch ~/notes/a': 'ask' });
});

test("a repository's rules only tighten, and a fault in them is named", async ({ skerry }) => {
  mkdirSync(join(skerry.project, '.skerry'));
  const save = (text: string) => writeFileSync(join(skerry.project, '.skerry/guard.json'), text);
  await skerry.call('settings.set', { key: 'guardRules', value: '[{ "verdict": "allow", "command": "make" }]' });
  save(
    '\uFEFF{ "rules": [\r\n{ "verdict": "Deny", "command": "make deploy" }, // Ask first\r\n{ "verdict": "allow", "command": "sudo" },\r\n] }',
  );
  await expectVerdicts(skerry, {
    'make deploy': 'deny',
    make: 'allow',
    'sudo ls': 'ask',
    'rm .skerry/guard.json': 'ask',
  });

  for (const [text, cause] of [
    ['{ "rules": [', 'not UTF-8 JSON'],
    ['{ "rules": [], "roots": ["/"] }', 'roots'],
    ['{ "rules": [{ "verdict": "never", "command": "make" }] }', 'rules.0.verdict'],
  ]) {
    save(text);
    expect(await check(skerry, 'ls')).toMatchObject({ verdict: 'ask', reason: expect.stringContaining(cause) });
    await expectVerdicts(skerry, { 'rm -rf ../other': 'deny' });
  }
});

test('"always" spares one command the question, until it is forgotten', async ({ skerry }) => {
  const outsider = skerry.as((await skerry.call('link.create', { name: 'Outsider', cwd: skerry.project })).token);
  const items = async () => (await skerry.call('inbox.list', {})).items;
  async function answered(command: string, answer: string) {
    const outcome = outsider('terminal.open', { command }).then(
      () => 'ran',
      ({ code }) => code,
    );
    await expect.poll(items).toHaveLength(1);
    await skerry.json('inbox', 'answer', (await items())[0].id, answer);
    return outcome;
  }

  expect(await answered('echo one', 'always')).toBe('ran');
  await skerry.crash();
  await outsider('terminal.open', { command: 'echo one' });
  expect(await answered('echo two', 'deny')).toBe('DENIED');

  const { allowances } = await skerry.json('guard', 'list');
  expect(allowances).toMatchObject([{ project: skerry.project, title: expect.stringContaining('echo one') }]);
  await expect(outsider('guard.forget', { id: allowances[0].id })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  await skerry.json('guard', 'forget', allowances[0].id);
  expect(await answered('echo one', 'deny')).toBe('DENIED');
});
