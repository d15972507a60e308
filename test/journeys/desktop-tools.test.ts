/** Seeing and acting, on a real editor. */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import { commandOf, familyOf, isAlive, processOf } from '../../src/platform/processes.ts';
import { QUIET } from '../harness/browser.ts';
import { failure, linkTo, refIn, startDesktop } from '../harness/desktops.ts';
import { test } from '../harness/fixtures.ts';
import { run } from '../harness/skerry.ts';

/** More characters than the layout has spare keys for, several times over. */
const MIXED = `Élan ÉÈÇ ßø {[<|>]} Привет Ελλάδα שלום 😀 ${String.fromCodePoint(...Array.from({ length: 120 }, (_, index) => 0x4e00 + index * 7))}`;

test('look, act, screenshot, wait and close, with their refusals', async ({ skerry }) => {
  const { id, home, call, act, look } = await startDesktop(skerry);
  expect(await look()).toContain('No window is open');
  expect(await failure(act({ do: 'type', text: 'lost' }))).toMatchObject({ code: 'STALE' });
  expect(await failure(call('desktop.open', { command: 'no-such-app' }))).toMatchObject({
    message: expect.stringContaining('no-such-app: not found'),
  });
  expect((await call('desktop.apps')).installed).toContainEqual({ name: 'Mousepad', command: 'mousepad' });

  const { view } = await call('desktop.open', { command: 'mousepad' });
  const field = refIn(view, 'textbox');
  expect(await act({ do: 'press', text: 'CapsLock' }, { do: 'type', text: `${MIXED}\r\nnext` })).toContain(
    JSON.stringify(`${MIXED}\nnext`),
  );
  expect(await act({ do: 'type', ref: field, text: 'replaced' }, { do: 'type', text: '!' })).toContain('="replaced!"');
  expect(await act({ do: 'move', x: 2, y: 2 })).toContain('Nothing changed.');

  // A step that cannot run is found before the first, or else the error says which had run.
  expect((await failure(act({ do: 'type', text: 'a' }, { do: 'press', text: 'Control+Nope' }))).code).toBe(
    'BAD_REQUEST',
  );
  expect(await failure(act({ do: 'type', text: 'b' }, { do: 'click', ref: 'e9999' }))).toEqual({
    code: 'STALE',
    message: expect.stringContaining('Step 1 had run when step 2 (click) failed'),
  });
  const [editor] = (await call('desktop.windows')).windows;
  const inside = { x: editor.x + 100, y: editor.y + 200 };
  const checked = (app: string, step) => failure(call('desktop.act', { app, steps: [step] }));
  expect((await checked('gimp', { do: 'type', text: 'c' })).message).toContain('mousepad has the focus, and not gimp');
  expect((await checked('mousepad', { do: 'click', x: 1, y: 1 })).code).toBe('STALE');
  expect((await checked('Mousepad', { do: 'click', ...inside })).code).toBe('none');
  expect(await look({ find: 'REPLACED' })).toContain('="replaced!b"');

  const size = async (input) => {
    const { width, height } = await sharp(
      Buffer.from((await call('desktop.screenshot', input)).image, 'base64'),
    ).metadata();
    return [width, height];
  };
  expect(await size({})).toEqual([1280, 800]);
  expect(await size({ window: 'mousepad' })).toEqual([editor.width, editor.height]);
  expect(await size({ region: { x: 1200, y: 0, width: 200, height: 40 }, maxWidth: 40 })).toEqual([40, 20]);

  // The picture that comes with an act already shows its effect.
  const menu = refIn(view, 'menu', 'File');
  const opened = await call('desktop.act', { steps: [{ do: 'click', ref: menu }], screenshot: true });
  expect(opened.repainted.height).toBeGreaterThan(100);
  expect(opened.image).toBe((await call('desktop.screenshot')).image);

  // Of a folder with thousands of files, only the rows that show are read.
  mkdirSync(join(home, 'many'));
  for (let count = 1000; count < 3000; count++) writeFileSync(join(home, 'many', `${count}.txt`), 'text');
  const item = refIn(await look(), 'menuitem', 'Open...');
  const dialog = (await call('desktop.act', { steps: [{ do: 'click', ref: item }], until: 'listitem "Home"' })).view;
  const folders = await call('desktop.act', {
    steps: [{ do: 'click', ref: refIn(dialog, 'listitem', 'Home') }],
    until: 'cell "many"',
  });
  const steps = [{ do: 'click', ref: refIn(folders.view, 'cell', 'many'), count: 2 }];
  const rows = await call('desktop.act', { steps, until: '1000.txt' });
  expect(rows).toMatchObject({ timedOut: false, view: expect.stringMatching(/cell "1001.txt".*cell "4 bytes"/) });
  await act({ do: 'scroll', ref: refIn(dialog, 'table'), dy: 100 });
  expect(await call('desktop.wait', { text: '1000.txt', gone: true })).toMatchObject({ timedOut: false });
  expect(await look()).toMatch(/cell "1[1-9]\d\d.txt"/);
  expect((await failure(act({ do: 'type', ref: field, text: 'behind' }))).message).toContain('waits for a dialog');
  await act({ do: 'click', ref: refIn(dialog, 'button', 'Cancel') });

  // Enter right after typing is not lost on a dialog that has yet to check its field.
  await call('desktop.act', { steps: [{ do: 'press', text: 'Control+s' }], until: 'button "Save"' });
  await act({ do: 'type', text: 'quick.txt\n' });
  await expect.poll(() => existsSync(join(home, 'quick.txt'))).toBe(true);

  const greeting = [{ do: 'type', role: 'textbox', text: 'Dear {{who}}' }];
  await call('tool.save', { name: 'greet', description: 'Writes a greeting', steps: greeting });
  expect((await call('tool.run', { name: 'greet', args: { who: 'Zoë' } })).view).toContain('="Dear Zoë"');

  expect(await call('desktop.close', { window: 'mousepad' })).toMatchObject({
    closed: false,
    view: expect.stringContaining('button "Save'),
  });
  expect(await call('desktop.close', { window: editor.id, force: true })).toMatchObject({ closed: true });
  expect((await skerry.cli('desktop', 'windows', id)).stdout).toBe('No window is open.\n');
});

test("a click after a field's text is replaced is not lost to the old text's suggestions", async ({ skerry }) => {
  const { home, call, act } = await startDesktop(skerry);
  await call('desktop.open', { command: 'mousepad' });
  const { view } = await call('desktop.act', { steps: [{ do: 'press', text: 'Control+s' }], until: 'button "Save"' });
  await act({ do: 'type', text: '.' }, { do: 'move', x: 2, y: 2 });
  await act(
    { do: 'type', ref: refIn(view, 'textbox', 'Name:'), text: 'a.txt' },
    { do: 'click', ref: refIn(view, 'button', 'Save') },
  );
  await expect.poll(() => existsSync(join(home, 'a.txt'))).toBe(true);
});

test('typing is exact in an app that answers no ping', async ({ skerry }) => {
  const { call, act } = await startDesktop(skerry);
  const { job } = await call('desktop.open', { command: "xterm -e 'head -n 1 > typed'; cat typed" });
  await act({ do: 'type', text: `${MIXED}\n` });
  expect((await call('job.wait', { job })).output).toContain(`${MIXED}\n`);
});

test('typing is exact, and reaches the right field, in Chromium', async ({ skerry }) => {
  const { home, call, act, look } = await startDesktop(skerry);
  writeFileSync(join(home, 'form.html'), '<input aria-label="Name"><textarea aria-label="Notes"></textarea>');
  const flags = [...QUIET, '--no-sandbox --disable-gpu --password-store=basic --force-renderer-accessibility'].join(
    ' ',
  );
  await call('desktop.open', {
    command: `chromium ${flags} --host-resolver-rules='MAP * ~NOTFOUND' --app=file://${home}/form.html`,
  });
  await call('desktop.wait', { text: 'Notes' });
  const view = await look();
  const [name, notes] = [refIn(view, 'textbox', 'Name'), refIn(view, 'textbox', 'Notes')];
  await act({ do: 'type', ref: notes, text: MIXED }, { do: 'type', ref: name, text: 'Zoë' });
  await expect.poll(look).toContain('"Name" ="Zoë"');
  expect(await look()).toContain(`"Notes" =${JSON.stringify(MIXED)}`);
});

test('desktops are apart, outlive the daemon, and end whole', async ({ skerry }) => {
  const [first, second] = await Promise.all([startDesktop(skerry), startDesktop(skerry, { width: 640, height: 480 })]);
  const { display, workerPid } = await first.call('desktop.status');
  expect((await run(['xprop', '-root'], { env: { ...skerry.env, DISPLAY: display } })).stderr).toContain(
    'Authorization required',
  );
  await first.act({ do: 'move', x: 7, y: 9 });
  expect([await first.x.pointer(), await second.x.pointer()]).toEqual([
    [7, 9],
    [320, 240],
  ]);

  // What runs there is not the person, and has none of their variables.
  const { output } = await first.call('desktop.run', {
    command: `echo "$HOME [$SKERRY_CLI_PATH]"; touch kept; setsid -f sleep 999; SKERRY_HOME=${skerry.home} ${skerry.command.join(' ')} control resume --json`,
  });
  expect(output).toContain(`${first.home} []`);
  expect(output).toContain('FORBIDDEN');

  const stranger = await linkTo(skerry, 'Stranger');
  expect((await failure(stranger('desktop.remove', { id: first.id }))).code).toBe('FORBIDDEN');
  const sandboxed = await linkTo(skerry, 'Sandboxed', 'auto');
  expect((await failure(sandboxed('desktop.run', { id: first.id, command: 'true' }))).code).toBe('FORBIDDEN');
  expect((await failure(sandboxed('desktop.start', { placement: 'home' }))).code).toBe('FORBIDDEN');

  await skerry.crash();
  expect(await first.call('desktop.status')).toMatchObject({ workerPid });

  const session = processOf(workerPid).parent;
  const family = familyOf(({ pid }) => pid === session);
  await first.call('desktop.stop');
  expect(family.filter(isAlive)).toEqual([]);
  expect((await failure(first.look())).message).toContain('has stopped');
  await first.call('desktop.start');
  expect((await first.call('desktop.run', { command: 'ls' })).output).toContain('kept');
  await first.call('desktop.remove');
  expect(existsSync(first.home)).toBe(false);

  // The death of its X server is the end of a desktop, and is told.
  const { parent } = processOf((await second.call('desktop.status')).workerPid);
  process.kill(familyOf(({ pid }) => pid === parent).find((pid) => commandOf(pid).startsWith('Xvnc')));
  await expect
    .poll(async () => (await skerry.call('desktop.list', {})).desktops)
    .toMatchObject([{ status: 'stopped', problem: expect.stringContaining('Xvnc ended') }]);
});

test('missing packages are named', async ({ fresh }) => {
  fresh.env.PATH = fresh.bin;
  expect((await fresh.cli('doctor')).stdout).toContain('apt install tigervnc-standalone-server openbox dbus-daemon');
});
